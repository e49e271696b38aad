//! The plain assignment problem, a grid of costs, as the rules that it is short for.

use super::RulesFile;
use super::source::{TableSource, sheet_of};
use super::table::header_of;
use crate::format::cover_file::{Bounds, CoverFile, Reader};
use crate::format::sheet::Frame;
use crate::format::sheet::numbers::is_number;
use crate::format::text::{InputError, Lines, Message, Setting, quoted};
use std::io;
use toml::Value;

/// The two rules. `times` and `soft` name them.
const SIDES: [&str; 2] = ["rows", "columns"];

pub fn read(lines: &mut Lines, settings: &Reader) -> Result<CoverFile, InputError> {
    let sheet = sheet_of(lines, settings.sheet.as_deref(), &[])?;
    let (header, _) = header_of(&sheet, &[]).ok_or_else(|| sheet.error("the table has no rows"))?;
    let corner = header.name(0);
    if is_number(&corner) {
        return Err(header.error_at(
            0,
            "a grid's first row names its columns, and its first column names its rows",
        ));
    }
    let times = settings.named_times.iter().map(|(name, _)| (Setting::Times, name));
    let soft = settings.soft.iter().map(|(name, _)| (Setting::Soft, name));
    if let Some((setting, name)) =
        times.chain(soft).find(|(_, it)| !it.is_empty() && !SIDES.contains(&it.as_str()))
    {
        let cause = format!("a grid has `rows` and `columns`, and no {}", quoted(name));
        return Err(sheet.error(Message::about(setting, cause)));
    }
    let is_taken = ["column", "cost"].contains(&&*corner.to_lowercase());
    let [columns, cells] = if is_taken { ["heading", "cell"] } else { ["column", "cost"] };
    let rows = Value::from(if corner.is_empty() { "row" } else { &corner });
    let mut text = format!(
        "cost = '{cells}'\n[choices]\nfile = ''\ngrid = {{ keep = {rows}, columns = '{columns}', cells = '{cells}' }}\n"
    );
    for (name, per) in SIDES.into_iter().zip([rows, columns.into()]) {
        let own_times = settings.named_times.iter().find(|(side, _)| side == name).map(|it| it.1);
        let Bounds { min, max } = own_times.or(settings.times).unwrap_or(Bounds::ONCE);
        let prices = |name| settings.soft.iter().find(|(side, _)| side == name).map(|it| it.1);
        let prices = prices(name).or(prices("")).unwrap_or_default();
        text += &format!("[[rule]]\nname = '{name}'\nper = {per}\n");
        let amounts = [
            ("at_least", Some(min)),
            ("at_most", max),
            ("short", prices.below),
            ("over", max.and(prices.above)),
        ];
        text.extend(
            amounts.into_iter().filter_map(|(key, amount)| Some(format!("{key} = {}\n", amount?))),
        );
    }
    let rules = RulesFile::generated(sheet.file(), text)?;
    let settings = Reader {
        exact_names: settings.exact_names,
        drops_texts: settings.drops_texts,
        ..Reader::new()
    };
    let mut frame = Some(Frame(sheet));
    rules.read(&settings, &mut |_| {
        Ok(TableSource::Frame(frame.take().ok_or(io::ErrorKind::NotFound)?.into()))
    })
}
