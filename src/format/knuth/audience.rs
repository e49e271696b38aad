//! Which names and colours a file's reader takes.

const LONGEST_NAME: usize = 8;

/// Who is to read the file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Knuth,
    /// The reader here, which takes long names, open bounds and trailing comments.
    Own,
}

impl Audience {
    pub fn takes_name(self, name: &str) -> bool {
        !name.contains([':', '|'])
            && match self {
                Self::Knuth => {
                    (1..=LONGEST_NAME).contains(&name.len())
                        && name.bytes().all(|byte| byte.is_ascii_graphic())
                        && !name.starts_with("//")
                }
                Self::Own => is_word(name) && name != "\\",
            }
    }

    pub fn takes_colour(self, name: &str) -> bool {
        match self {
            Self::Knuth => matches!(name.as_bytes(), [b'!'..=b'~']),
            Self::Own => is_word(name),
        }
    }
}

fn is_word(name: &str) -> bool {
    let parts = |letter: char| letter.is_whitespace() || letter.is_control();
    !name.is_empty() && !name.contains(parts) && !name.contains("//")
}
