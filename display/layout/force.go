package layout

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"genebook/display/canvas"
)

// sketch gives a connected graph its rough shape, so that the forces need not untangle it.
// Each coordinate is the difference of the distances to two far-apart nodes.
func sketch(g Graph) []canvas.Point {
	var steps [5][]int
	nearest, pivot := slices.Repeat([]int{len(g)}, len(g)), 0
	for i := range steps {
		steps[i] = slices.Repeat([]int{-1}, len(g))
		g.reach(pivot, steps[i])
		for node, step := range steps[i] {
			if nearest[node] = min(nearest[node], step); i == 1 {
				nearest[node] = step // the first node only served to find an end
			}
		}
		pivot = slices.Index(nearest, slices.Max(nearest))
	}
	random := rand.New(rand.NewPCG(1, 1))
	points := make([]canvas.Point, len(g))
	for node := range points {
		points[node] = canvas.Point{
			X: linkLength * (float64(steps[1][node]-steps[2][node]) + random.Float64()),
			Y: linkLength * (float64(steps[3][node]-steps[4][node]) + random.Float64()),
		}
	}
	return points
}

// relax moves the points under springs along links, repulsion that falls with distance, and a
// pull to the middle, while the system cools. A spring is weaker between well-linked nodes,
// so that dense clusters stay open.
func relax(ctx context.Context, g Graph, points []canvas.Point) error {
	const rounds, repulsion, gravity, inertia = 160, 60.0, 0.035, 0.6
	// In a large graph each node meets only some of the others in a round, and pushes harder.
	const mostPartners = 120
	n := len(g)
	if n < 2 {
		return nil
	}
	random := rand.New(rand.NewPCG(2, 2))
	velocity, offsets := make([]canvas.Point, n), random.Perm(n/2)
	partners := min(len(offsets), mostPartners)
	for round := range rounds {
		if err := ctx.Err(); err != nil {
			return err
		}
		heat := math.Pow(0.01, float64(round)/rounds)
		for k := range partners {
			offset := 1 + offsets[(round*partners+k)%len(offsets)]
			repel(points, velocity, offset, heat*repulsion*float64(len(offsets))/float64(partners))
		}
		pull(g, points, velocity, heat)
		for i, p := range points {
			v := &velocity[i]
			v.X, v.Y = inertia*(v.X-heat*gravity*p.X), inertia*(v.Y-heat*gravity*p.Y)
			points[i] = canvas.Point{X: p.X + v.X, Y: p.Y + v.Y}
		}
	}
	return nil
}

// repel pushes apart every pair of nodes whose numbers differ by offset, around the circle.
func repel(points, velocity []canvas.Point, offset int, strength float64) {
	const softening = 25.0
	if 2*offset == len(points) {
		strength /= 2 // these pairs come up twice
	}
	j := offset
	for i, p := range points {
		dx, dy := p.X-points[j].X, p.Y-points[j].Y
		force := strength / (dx*dx + dy*dy + softening)
		velocity[i].X, velocity[i].Y = velocity[i].X+dx*force, velocity[i].Y+dy*force
		velocity[j].X, velocity[j].Y = velocity[j].X-dx*force, velocity[j].Y-dy*force
		if j++; j == len(points) {
			j = 0
		}
	}
}

func pull(g Graph, points, velocity []canvas.Point, heat float64) {
	for a, neighbours := range g {
		for _, b := range neighbours {
			if b <= a {
				continue
			}
			dx := points[b].X + velocity[b].X - points[a].X - velocity[a].X
			dy := points[b].Y + velocity[b].Y - points[a].Y - velocity[a].Y
			stretch := heat * (1 - linkLength/math.Sqrt(dx*dx+dy*dy+1)) / float64(min(len(g[a]), len(g[b])))
			share := float64(len(g[a])) / float64(len(g[a])+len(g[b])) // a hub moves less
			velocity[b].X, velocity[b].Y = velocity[b].X-dx*stretch*share, velocity[b].Y-dy*stretch*share
			velocity[a].X, velocity[a].Y = velocity[a].X+dx*stretch*(1-share), velocity[a].Y+dy*stretch*(1-share)
		}
	}
}
