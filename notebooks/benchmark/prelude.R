# What every case's R code can use. Loading packages and reading inputs are outside the timing.
cores <- parallel::detectCores()
data.table::setDTthreads(cores)
read_tsv <- function(path, ...) data.table::fread(cmd = paste("gzip -dcf", shQuote(path)), ...)
read_expr <- function() as.matrix(read_tsv("expr.tsv.gz"), rownames = 1)
timed <- function(work, times = 1) {
  invisible(gc())
  start <- Sys.time()
  force(work)
  cat("\n", times * as.numeric(Sys.time() - start, units = "secs"), "\n")
}
