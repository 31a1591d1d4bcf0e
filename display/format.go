package display

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Missing is how a missing value is shown and saved.
const Missing = "NA"

// Printable replaces control characters other than tab and newline, which would break an SVG
// or steer a terminal, and bytes that are not UTF-8.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || r == 0xFFFE || r == 0xFFFF {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Number formats x for reading: the given significant digits, never fewer than its whole
// part needs, and an exponent when it is tiny or huge.
func Number(x float64, digits int) string {
	size := math.Abs(x)
	switch {
	case math.IsNaN(x):
		return Missing
	case math.IsInf(x, 0):
		return strings.TrimPrefix(strconv.FormatFloat(x, 'g', -1, 64), "+")
	case x == 0:
		return "0"
	case size < 1e-3 || size >= 1e12:
		return strconv.FormatFloat(x, 'e', digits-1, 64)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(size, 'e', digits-1, 64), 64) // 0.9999 has the digits of 1
	decimals := max(0, digits-1-int(math.Floor(math.Log10(rounded)+1e-15)))
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

// AppendExact appends the shortest text that reads back as x.
func AppendExact(text []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return append(text, Missing...)
	case math.IsInf(x, 1):
		return append(text, "Inf"...)
	case size >= 1 && size < 1e9 && math.Round(size*1e6)/1e6 == size:
		return appendMillionths(text, x)
	case size >= 1 && size < 1e15:
		return strconv.AppendFloat(text, x, 'f', -1, 64)
	}
	return strconv.AppendFloat(text, x, 'g', -1, 64)
}

// appendMillionths is the quick way for numbers as they are measured, with few decimals.
func appendMillionths(text []byte, x float64) []byte {
	text = strconv.AppendInt(text, int64(math.Round(x*1e6)), 10)
	end := len(text)
	text = append(text[:end-5], text[end-6:end]...)
	text[end-6] = '.'
	for text[end] == '0' {
		end--
	}
	if text[end] == '.' {
		end--
	}
	return text[:end+1]
}

// Thousands formats 12345 as "12,345".
func Thousands(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count formats "1 gene" and "3,051 genes". A noun in -y or -s gets its regular plural.
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	case strings.HasSuffix(noun, "y") && !strings.HasSuffix(noun, "ay"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	default:
		noun += "s"
	}
	return Thousands(n) + " " + noun
}
