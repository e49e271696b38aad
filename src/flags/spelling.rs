//! The readers' settings, spelled as the command's flags.

use crate::text::{InputError, Mention, Setting, SettingValue};

/// The fault or warning in the command's words. Every message of a reader must pass through here.
pub fn with_flags(error: &InputError) -> InputError {
    error.spelled(&as_flag)
}

pub fn as_flag(mention: &Mention) -> String {
    match mention {
        Mention::Setting(setting) | Mention::Subject(setting) => flag(*setting).into(),
        Mention::Choice(setting, value) => format!("{} {}", flag(*setting), argument(value)),
        Mention::Alternative(value) => argument(value),
        Mention::Line(_) => mention.in_rust(),
    }
}

fn flag(setting: Setting) -> &'static str {
    match setting {
        Setting::Format => "--format",
        Setting::Secondary => "--secondary",
        Setting::CostColumn => "--cost",
        Setting::Header => "--header",
        Setting::Labels => "--labels",
        Setting::Times => "--times",
        Setting::Soft => "--soft",
        Setting::Weights => "--weights",
        Setting::Items => "--items",
        Setting::OptionsColumn => "--options",
        Setting::Split => "--split",
        Setting::AtLeast => "--at-least",
        Setting::AtMost => "--at-most",
        Setting::Transpose => "--transpose",
        Setting::ExactNames => "--exact-names",
        Setting::Sheet => "--sheet",
        Setting::Encoding => "--encoding",
        Setting::Size => "--size",
        Setting::Boxes => "--box",
        Setting::Symbols => "--symbols",
        Setting::Diagonal => "--diagonal",
        Setting::Regions => "--regions",
    }
}

/// The value as it is typed in a shell.
fn argument(value: &SettingValue) -> String {
    let column =
        |name: &String| if name.contains(' ') { format!("'{name}'") } else { name.clone() };
    match value {
        SettingValue::Truth(true) => "yes".into(),
        SettingValue::Truth(false) => "no".into(),
        SettingValue::Number(number) => number.to_string(),
        SettingValue::Format(name) => (*name).into(),
        SettingValue::Word(word) => word.clone(),
        SettingValue::Divider(divider) => match &**divider {
            " " => "space".into(),
            "\n" => "line".into(),
            other => format!("'{other}'"),
        },
        SettingValue::Columns(names) => Vec::from_iter(names.iter().map(column)).join(","),
    }
}
