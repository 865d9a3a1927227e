package lan

import (
	"fmt"
	"os"
	"runtime"
	"strings"
)

// FirewallAdvice says how to let guests through this computer's firewall, and whether
// one is known to be on. Only a call from another computer can show that it is open.
func FirewallAdvice(port uint16) (advice string, on bool) {
	switch runtime.GOOS {
	case "windows":
		return "Allow Skep under Windows Security, Firewall & network protection, " +
			"and mark this network as private.", false
	case "darwin":
		return "Allow Skep under System Settings: " +
			"in Network, Firewall, and in Privacy & Security, Local Network.", false
	}

	if conf, _ := os.ReadFile("/etc/ufw/ufw.conf"); strings.Contains(string(conf), "\nENABLED=yes") {
		return fmt.Sprintf(`ufw is on: run "sudo ufw allow %d/tcp".`, port), true
	}
	if _, err := os.Stat("/run/firewalld"); err == nil {
		return fmt.Sprintf(`firewalld is on: run "sudo firewall-cmd --add-port=%d/tcp --add-service=mdns".`, port), true
	}
	return fmt.Sprintf("A firewall must let in TCP port %d and UDP port 5353.", port), false
}
