package dialect

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"sqlpath.example/sqlpath.git/catalog"
)

var (
	tinyintType  = &catalog.Type{Name: "tinyint"}
	smallintType = &catalog.Type{Name: "smallint"}
	intType      = &catalog.Type{Name: "int"}
	bigintType   = &catalog.Type{Name: "bigint"}
	floatType    = &catalog.Type{Name: "float"}
	doubleType   = &catalog.Type{Name: "double"}
)

const maxPrecision = 38

// splitNumber takes the suffix off a number and returns its type, nil for a decimal.
func splitNumber(text string) (string, *catalog.Type) {
	body := strings.TrimRight(text, "YSLFBDyslfbd")
	if len(body) < len(text) {
		switch text[len(body)] {
		case 'Y', 'y':
			return body, tinyintType
		case 'S', 's':
			return body, smallintType
		case 'L', 'l':
			return body, bigintType
		case 'F', 'f':
			return body, floatType
		case 'D', 'd':
			return body, doubleType
		}
		return body, nil
	}
	if strings.ContainsAny(body, "Ee") {
		return body, doubleType
	}
	if strings.Contains(body, ".") {
		return body, nil
	}
	switch n, err := strconv.ParseInt(body, 10, 64); {
	case err != nil:
		return body, nil
	case n < math.MinInt32 || n > math.MaxInt32:
		return body, bigintType
	default:
		return body, intType
	}
}

func numberType(text string) *catalog.Type {
	body, t := splitNumber(text)
	if t != nil {
		return t
	}
	digits, scale, ok := decimalParts(body)
	if !ok {
		return nil
	}
	return catalog.DecimalType(max(len(digits), scale), scale)
}

func numberName(text string) string {
	switch body, t := splitNumber(text); t {
	case floatType:
		return floatName(body, 32)
	case doubleType:
		return floatName(body, 64)
	default:
		return decimalName(body)
	}
}

// decimalParts returns a number's unscaled digits, and its scale, which Spark never leaves negative.
func decimalParts(text string) (digits string, scale int, ok bool) {
	mantissa, power := strings.TrimLeft(text, "+-"), 0
	if e := strings.IndexAny(mantissa, "Ee"); e >= 0 {
		n, err := strconv.ParseInt(mantissa[e+1:], 10, 16)
		if err != nil {
			return "", 0, false
		}
		mantissa, power = mantissa[:e], int(n)
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits, scale = cmp.Or(strings.TrimLeft(whole+fraction, "0"), "0"), len(fraction)-power
	switch {
	case max(len(digits), scale, len(digits)-scale) > maxPrecision:
		return "", 0, false
	case scale < 0:
		return digits + strings.Repeat("0", -scale), 0, true
	default:
		return digits, scale, true
	}
}

// decimalName spells a number as Java's BigDecimal does.
func decimalName(text string) string {
	digits, scale, ok := decimalParts(text)
	if !ok {
		return text
	}
	sign := ""
	if digits[0] == '0' {
		digits = "0"
	} else if text[0] == '-' {
		sign = "-"
	}
	switch whole := len(digits) - scale; {
	case scale == 0:
		return sign + digits
	case whole > 0:
		return sign + digits[:whole] + "." + digits[whole:]
	case whole > -6:
		return sign + "0." + strings.Repeat("0", -whole) + digits
	default:
		return sign + strings.TrimSuffix(digits[:1]+"."+digits[1:], ".") + "E" + strconv.Itoa(whole-1)
	}
}

// floatName spells a number as Java's Double and Float do.
func floatName(text string, bits int) string {
	f, err := strconv.ParseFloat(text, bits)
	if err != nil {
		return text
	}
	isOrdinary := math.Abs(f) >= 1e-3 && math.Abs(f) < 1e7
	if isOrdinary || f == 0 {
		return withPoint(strconv.FormatFloat(f, 'f', -1, bits))
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'E', -1, bits), "E")
	if !strings.Contains(mantissa, ".") {
		// Java gives two digits at least, and takes the nearest: 4.9E-324, not 5.0E-324.
		mantissa, exponent, _ = strings.Cut(strconv.FormatFloat(f, 'E', 1, bits), "E")
	}
	power, _ := strconv.Atoi(exponent)
	return mantissa + "E" + strconv.Itoa(power)
}

func withPoint(number string) string {
	if strings.Contains(number, ".") {
		return number
	}
	return number + ".0"
}
