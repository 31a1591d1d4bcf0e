package canvas

// Caption draws a title at the top of an area and small print at its foot.
// It returns the room between them.
func (c *Canvas) Caption(area Rect, title, note string) Rect {
	heading := Style{Size: 10.5, Bold: true}
	if lines := heading.Wrap(title, area.Width(), 2); len(lines) > 0 {
		height := heading.Leading() * float64(len(lines))
		c.Text(heading, Point{area.Left, area.Top + height/2}, lines...)
		area.Top += height + 5
	}
	small := Style{Size: 7.5, Color: Slate}
	if lines := small.Wrap(note, area.Width(), 3); len(lines) > 0 {
		height := small.Leading() * float64(len(lines))
		c.Text(small, Point{area.Left, area.Bottom - height/2}, lines...)
		area.Bottom -= height + 4
	}
	return area
}
