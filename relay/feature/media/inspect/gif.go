package inspect

// Block introducers and extension labels, from the GIF89a specification.
const (
	gifExtension = 0x21
	gifImage     = 0x2c
	gifTrailer   = 0x3b

	gifGraphicControl = 0xf9
	gifApplication    = 0xff
)

func checkGIF(c *cursor) error {
	const headerSize, headerFlags, descriptorSize, descriptorFlags = 13, 10, 9, 8
	skipPalette(c, c.take(headerSize)[headerFlags])
	for {
		switch c.byte() {
		case gifImage:
			skipPalette(c, c.take(descriptorSize)[descriptorFlags])
			c.skip(1) // The LZW code size.
			for size := c.byte(); size > 0; size = c.byte() {
				c.skip(int(size))
			}
		case gifExtension:
			if !passAnimationExtension(c) && !c.short {
				return errMetadata
			}
		case gifTrailer:
			return c.end()
		default:
			return errInvalidImage
		}
	}
}

func skipPalette(c *cursor, flags byte) {
	if flags&0x80 != 0 {
		c.skip(3 * (2 << (flags & 7)))
	}
}

// passAnimationExtension passes a frame's timing or the loop count, and
// reports false for any other extension.
func passAnimationExtension(c *cursor) bool {
	size := byte(4)
	switch c.byte() {
	case gifGraphicControl:
	case gifApplication:
		if name := string(c.take(12)); name != "\x0bNETSCAPE2.0" && name != "\x0bANIMEXTS1.0" {
			return false
		}
		size = 3
	default:
		return false
	}
	block := c.take(int(size) + 2)
	return block[0] == size && block[size+1] == 0
}
