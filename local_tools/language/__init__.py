"""English and Chinese as workers write and speak them: spelling, numerals, periods and units."""
