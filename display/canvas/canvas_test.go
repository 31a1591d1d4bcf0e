package canvas

import (
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLabelsDoNotOverlap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	labeller, labels := Labeller{Area: Rect{0, 0, 300, 200}, Size: 7.5, Reach: 42}, make([]Label, 80)
	for i := range labels {
		labels[i] = Label{Dot{Point: Point{150 + 40*random.NormFloat64(), 200 * random.Float64()}, Radius: 2}, "GENE12"}
	}
	placed := labeller.Place(labels)
	if len(placed) < 50 || placed[0].Dot != labels[0].Dot {
		t.Errorf("only %d labels, or not the first, found room", len(placed))
	}
	for i, p := range placed {
		if p.Box.Top < 0 || p.Box.Bottom > 200 || slices.ContainsFunc(placed[:i], func(other Placed) bool { return p.Box.Overlaps(other.Box) }) {
			t.Errorf("label %d overlaps another or the edge", i)
		}
	}
}

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		low, high float64
		want      []string
	}{
		{-0.25, 0.65, []string{"−0.2", "0", "0.2", "0.4", "0.6"}},
		{0, 4e-8, []string{"0", "1e−8", "2e−8", "3e−8", "4e−8"}},
		{990, 1010, []string{"990", "995", "1000", "1005", "1010"}},
	} {
		var got []string
		for _, tick := range Ticks(c.low, c.high, Step(c.high-c.low, 4)) {
			got = append(got, tick.Label)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestColorNames(t *testing.T) {
	for name, want := range map[Color]Color{"turquoise": "#40e0d0", "grey60": "#999999", "grey": "#bebebe", "green": "#00ff00", "red4": "#8b0000", "#0072b2": Blue} {
		if got := Hex(name.Solid()); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
	if Color("ALL").Known() || Color("12").Known() {
		t.Error("a group's name was taken for a colour")
	}
}

func TestReducingKeepsRareColors(t *testing.T) {
	img, ramp := image.NewRGBA(image.Rect(0, 0, 200, 200)), NewRamp(0, 200, false)
	for i := range 200 * 200 {
		img.Set(i%200, i/200, Tint(ramp.At(float64(i%200)), float64(i/200)/200))
	}
	img.Set(7, 7, Red.Solid())
	reduced := reduce(img, img.Rect)
	for i := range 200 * 200 {
		got, want := reduced.At(i%200, i/200).(color.RGBA), img.RGBAAt(i%200, i/200)
		if _, squared := nearest([][4]int{{int(got.R), int(got.G), int(got.B)}}, [4]int{int(want.R), int(want.G), int(want.B)}); squared > 25*25 {
			t.Fatalf("%v became %v", want, got)
		}
	}
}
