use crate::source::StrExt;

/// A Kubernetes quantity in thousandths, rounded up as the API server does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Quantity {
    pub milli: i128,
}

impl Quantity {
    /// Reads every spelling: `250m`, `0.25`, `250e-3`, `1Gi`, `900k`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_start_matches('+');
        let number = text.take_while(|c| c.is_ascii_digit() || c == '.');
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits: i128 = if fraction.is_empty() { whole.parse() } else { [whole, fraction].concat().parse() }.ok()?;
        let (twos, tens): (u32, i32) = match text.part(number.len()..) {
            "" => (0, 0),
            "n" => (0, -9),
            "u" => (0, -6),
            "m" => (0, -3),
            suffix @ ("k" | "M" | "G" | "T" | "P" | "E") => (0, 3 * (1 + "kMGTPE".find(suffix)? as i32)),
            suffix @ ("Ki" | "Mi" | "Gi" | "Ti" | "Pi" | "Ei") => {
                (10 * (1 + "KMGTPE".find(suffix.part(..1))? as u32), 0)
            }
            suffix => (0, suffix.strip_prefix(['e', 'E'])?.parse::<i8>().ok()?.into()),
        };
        let (scaled, tens) = (digits.checked_mul(1 << twos)?, tens + 3 - fraction.len() as i32);
        let power = 10_i128.checked_pow(tens.unsigned_abs())?;
        let milli = if tens >= 0 { scaled.checked_mul(power)? } else { scaled.checked_add(power - 1)? / power };
        // Kubernetes caps quantities here, which also leaves room to add them up.
        Some(Self { milli: milli.min(i128::from(i64::MAX) * 1000) })
    }

    /// Whole units, such as bytes, rounded up.
    pub fn units(self) -> i128 {
        // Wasm has no instruction to divide such wide numbers.
        i64::try_from(self.milli + 999).map_or_else(|_| (self.milli + 999) / 1000, |milli| (milli / 1000).into())
    }
}

#[cfg(test)]
mod tests {
    use super::Quantity;

    #[test]
    fn reads_every_spelling() {
        let milli = |text| Quantity::parse(text).map(|quantity| quantity.milli);
        for quarter in ["250m", "0.25", ".25", "250e-3", "250000u"] {
            assert_eq!(milli(quarter), Some(250), "{quarter}");
        }
        assert_eq!(milli("1.5Ki"), Some(1_536_000));
        assert_eq!(milli("900k"), Some(900_000_000));
        assert_eq!(milli("1n"), Some(1));
        assert_eq!(milli("2 cores"), None);
    }
}
