package wgcna

import (
	"context"

	"genebook/plugins/internal/linalg"
)

func fillGaps(ctx context.Context, genes linalg.Matrix[float64]) (linalg.Matrix[float64], error) {
	return genes, nil
}
