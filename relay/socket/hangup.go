package socket

// HangUp ends the sockets that are open with code 1012, at which clients come back.
func (s *Server) HangUp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for c := range s.conns {
		c.restart()
	}
}
