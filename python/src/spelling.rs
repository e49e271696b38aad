//! The readers' settings, spelled as Python's keywords.

use crate::refused;
use dlx_puzzles::text::{InputError, Mention, Setting, SettingValue};
use pyo3::PyErr;

/// The fault or warning in Python's words. Every message of a reader must pass through here.
pub fn with_keywords(error: &InputError) -> String {
    error.spelled(&as_keyword).to_string()
}

/// The `ValueError` for a reader's fault.
pub fn unreadable(error: InputError) -> PyErr {
    refused(with_keywords(&error))
}

pub fn as_keyword(mention: &Mention) -> String {
    match mention {
        Mention::Setting(on @ (Setting::ExactNames | Setting::Transpose | Setting::Diagonal)) => {
            format!("{}=True", keyword(*on))
        }
        Mention::Setting(setting) => format!("{}=", keyword(*setting)),
        Mention::Subject(setting) => keyword(*setting).into(),
        Mention::Choice(Setting::Labels, SettingValue::Word(_)) => "label_columns=[]".into(),
        Mention::Choice(setting, value) => format!("{}={}", keyword(*setting), literal(value)),
        Mention::Alternative(value) => literal(value),
        Mention::Line(_) => mention.in_rust(),
    }
}

fn keyword(setting: Setting) -> &'static str {
    match setting {
        Setting::Format => "format",
        Setting::Secondary => "secondary",
        Setting::CostColumn => "costs",
        Setting::Header => "header",
        Setting::Labels => "label_columns",
        Setting::Times => "times",
        Setting::Soft => "soft",
        Setting::Weights => "weights",
        Setting::Items => "items",
        Setting::OptionsColumn => "options",
        Setting::Split => "split",
        Setting::AtLeast => "at_least",
        Setting::AtMost => "at_most",
        Setting::Transpose => "transpose",
        Setting::ExactNames => "exact_names",
        Setting::Sheet => "sheet",
        Setting::Encoding => "encoding",
        Setting::Size => "size",
        Setting::Boxes => "box",
        Setting::Symbols => "symbols",
        Setting::Diagonal => "diagonal",
        Setting::Regions => "regions",
    }
}

fn literal(value: &SettingValue) -> String {
    let string = |text: &str| {
        format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'").replace('\n', "\\n"))
    };
    match value {
        SettingValue::Truth(true) => "True".into(),
        SettingValue::Truth(false) => "False".into(),
        SettingValue::Number(number) => number.to_string(),
        SettingValue::Format(name) => string(name),
        SettingValue::Word(text) | SettingValue::Divider(text) => string(text),
        SettingValue::Columns(names) => match &names[..] {
            [name] => string(name),
            _ => format!("[{}]", Vec::from_iter(names.iter().map(|it| string(it))).join(", ")),
        },
    }
}
