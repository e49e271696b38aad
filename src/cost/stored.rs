//! Totals and amounts in stored JSON, for `#[serde(with)]`.

/// A total in a shard's record: a number if it is whole and from 0, and otherwise a string, since
/// JSON's readers take a decimal for a binary float.
pub mod total {
    use crate::cost::parse::plain;
    use dlx::Decimal;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum StoredTotal {
        Plain(u64),
        Other(String),
    }

    pub fn serialize<S: Serializer>(total: &Decimal, to: S) -> Result<S::Ok, S::Error> {
        plain(*total)
            .map_or_else(|| StoredTotal::Other(total.to_string()), StoredTotal::Plain)
            .serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Decimal, D::Error> {
        match StoredTotal::deserialize(from) {
            Ok(StoredTotal::Plain(total)) => Some(total.into()),
            Ok(StoredTotal::Other(text)) => Decimal::from_str_exact(&text).ok(),
            Err(_) => None,
        }
        .ok_or_else(|| Error::custom("a cost is neither a whole number nor a decimal in quotes"))
    }
}

/// The same for an amount, which is a number if it is whole and of either sign.
pub mod amount {
    use dlx::Decimal;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum StoredAmount {
        Whole(i64),
        Other(#[serde(with = "super::total")] Decimal),
    }

    pub fn serialize<S: Serializer>(amount: &Decimal, to: S) -> Result<S::Ok, S::Error> {
        let whole = i64::try_from(*amount).ok().filter(|_| amount.is_integer());
        whole.map_or(StoredAmount::Other(*amount), StoredAmount::Whole).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Decimal, D::Error> {
        Ok(match StoredAmount::deserialize(from)? {
            StoredAmount::Whole(amount) => amount.into(),
            StoredAmount::Other(amount) => amount,
        })
    }
}
