//! Integer and bit enums.

use serde::{Deserialize, Serialize};

use super::is_default;

/// An enum whose cases are spelled as keywords or strings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EnumDef {
    /// The class name, such as `CmpIPredicate`.
    pub name: String,
    /// The class name with its namespace, as some diagnostics quote it.
    pub qualified_name: String,
    pub summary: String,
    /// The width of the integer that stores a value.
    pub width: u32,
    pub cases: Vec<EnumCase>,
    /// Present if a value is a set of cases.
    #[serde(skip_serializing_if = "is_default")]
    pub bits: Option<BitEnum>,
}

/// One case of an enum. In a bit enum it may be empty, one bit, or a group of bits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(String, String, u64)", into = "(String, String, u64)")]
pub struct EnumCase {
    /// The name in code.
    pub symbol: String,
    /// The spelling in MLIR text.
    pub keyword: String,
    pub value: u64,
}

/// How a set of cases is spelled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BitEnum {
    /// `|` or `,`, with the spaces that are printed around it.
    pub separator: String,
    /// Whether a complete group is printed instead of its bits.
    pub prints_groups: bool,
    /// Whether anything but a single case is printed in quotes.
    pub quoted: bool,
}

impl EnumDef {
    pub fn keywords(&self) -> impl Iterator<Item = &str> + Clone {
        self.cases.iter().map(|case| case.keyword.as_str())
    }

    /// The value of the one case with this spelling.
    pub fn case_value(&self, keyword: &str) -> Option<u64> {
        self.cases.iter().find(|case| case.keyword == keyword).map(|case| case.value)
    }

    /// The spelling of the one case with this value.
    pub fn case_keyword(&self, value: u64) -> Option<&str> {
        self.cases.iter().find(|case| case.value == value).map(|case| case.keyword.as_str())
    }

    /// The value of a case, or of a bit enum's separated cases.
    pub fn parse(&self, text: &str) -> Option<u64> {
        let Some(bits) = &self.bits else { return self.case_value(text) };
        text.split(bits.separator.trim()).try_fold(0, |all, case| Some(all | self.case_value(case.trim())?))
    }

    /// The spelling of a value; `None` if no cases make it up.
    pub fn spell(&self, value: u64) -> Option<String> {
        let Some(bits) = self.bits.as_ref().filter(|_| value != 0) else {
            let empty_set = self.bits.as_ref().map(|_| "");
            return self.case_keyword(value).or(empty_set).map(str::to_owned);
        };
        let groups = self.cases.iter().rev().filter(|case| bits.prints_groups && case.value.count_ones() > 1);
        let singles = self.cases.iter().filter(|case| case.value.count_ones() == 1);
        let mut rest = value;
        let mut keywords = Vec::new();
        for case in groups.chain(singles) {
            if rest & case.value == case.value {
                keywords.push(case.keyword.as_str());
                rest &= !case.value;
            }
        }
        (rest == 0).then(|| keywords.join(&bits.separator))
    }
}

impl From<(String, String, u64)> for EnumCase {
    fn from((symbol, keyword, value): (String, String, u64)) -> Self {
        Self { keyword: if keyword.is_empty() { symbol.clone() } else { keyword }, symbol, value }
    }
}

impl From<EnumCase> for (String, String, u64) {
    fn from(case: EnumCase) -> Self {
        let keyword = if case.keyword == case.symbol { String::new() } else { case.keyword };
        (case.symbol, keyword, case.value)
    }
}
