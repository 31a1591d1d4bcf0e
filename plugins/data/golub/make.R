# Writes golub.tsv.gz. Needs Debian's r-bioc-multtest and r-bioc-org.hs.eg.db.
#   Rscript make.R
suppressMessages(library(org.Hs.eg.db))
data(golub, package = "multtest")

# multtest clips intensities to 100..16000, takes log10 and standardises each array. Every array
# reaches both ends, so its range gives back its mean and standard deviation.
low <- apply(golub, 2, min)
high <- apply(golub, 2, max)
spread <- log2(16000 / 100) / (high - low)
centre <- log2(100) - low * spread
intensity <- 2^sweep(sweep(golub, 2, spread, "*"), 2, centre, "+")
stopifnot(median(abs(intensity - round(intensity))) < 0.01) # the scanner's whole numbers return

# One map for all arrays: they stay normalised, and the unit becomes log2.
values <- golub * mean(spread) + mean(centre)

# A probe set is named after a GenBank accession. Keep those that name one gene.
accession <- sub("_.*", "", golub.gnames[, 3])
known <- intersect(accession, keys(org.Hs.eg.db, "ACCNUM"))
found <- suppressMessages(mapIds(org.Hs.eg.db, known, "SYMBOL", "ACCNUM", multiVals = "list"))
found <- unlist(Filter(function(s) length(s) == 1 && !is.na(s), lapply(found, unique)))
symbol <- found[accession]
mapped <- !is.na(symbol)
means <- rowsum(values[mapped, ], symbol[mapped]) / c(rowsum(rep(1, sum(mapped)), symbol[mapped]))
means <- means[order(rownames(means), method = "radix"), ]
class <- c("ALL", "AML")[golub.cl + 1]
colnames(means) <- sprintf("%s_%02d", class, ave(golub.cl, class, FUN = seq_along))

out <- gzfile("golub.tsv.gz", "w", compression = 9)
write.table(data.frame(id = rownames(means), round(means, 3)), out, sep = "\t", quote = FALSE, row.names = FALSE)
close(out)
cat(sum(mapped), "of", nrow(golub), "probe sets map to", nrow(means), "genes\n")
