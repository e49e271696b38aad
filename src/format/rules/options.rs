//! From the tables to a cover: each rule declares its items, and then each choice becomes an option.

use super::data::Data;
use super::groups::{Effect, Grouping, RuleEntries};
use super::plans::{EarlierPlan, FIXED, KEPT};
use super::records::Records;
use super::source::Opener;
use crate::format::cover_file::CoverFile;
use crate::format::cover_file::draft::Draft;
use crate::format::cover_file::rows::{OptionRows, RulesLayout};
use crate::format::sheet::csv;
use crate::format::text::{InputError, quoted};
use dlx::Decimal;

pub fn cover(data: &mut Data<'_>, open: &mut Opener<'_>) -> Result<CoverFile, InputError> {
    let spec = data.spec;
    let mut earlier = None;
    if let Some(keep) = &spec.keep {
        let source = data.open(&keep.file, open)?;
        earlier = Some((keep, EarlierPlan::read(data, source, keep.sheet.as_deref())?));
    }
    spec.numbers.keys().try_for_each(|name| data.column(name).map(drop))?;
    let mut draft = Draft::new(data.settings);
    draft.warnings = std::mem::take(&mut data.warnings);
    let mut rule_names = vec![KEPT.to_owned(), FIXED.to_owned()];
    let mut entries = Vec::new();
    for (number, rule) in (1..).zip(&spec.rule) {
        let name = rule.get_ref().name.clone().unwrap_or_else(|| format!("rule {number}"));
        if rule_names[2..].contains(&name) {
            return Err(data
                .text
                .error(rule.span(), format!("two rules are named {}", quoted(&name))));
        }
        entries.push(Grouping::declare(data, rule, &name, &mut draft)?);
        rule_names.push(name);
    }
    if let Some((keep, plan)) = &earlier {
        entries.push(plan.keep(data, keep, &mut draft)?);
    }
    let rows = option_rows(data);
    add_options(data, &entries, &rows, &mut draft)?;
    drop(entries);
    let mut file = draft.finish_in(&data.text.file)?;
    let earlier =
        earlier.map(|(_, plan)| plan.descriptions(data).into_iter().zip(plan.choices).collect());
    file.layout = Some(RulesLayout { rule_names, grid: data.grid.take(), earlier });
    file.rows = Some(rows);
    Ok(file)
}

fn costs(data: &Data<'_>) -> Result<Option<Vec<Decimal>>, InputError> {
    let Some(name) = &data.spec.cost else { return Ok(None) };
    let column = data.column(name)?;
    let own = Vec::from_iter(data.choices.columns.iter().map(|column| column.id));
    if !data.is_fact_of(column, &own) {
        return Err(data.text.error(
            name.span(),
            "a choice has one cost, so it cannot come from facts that are `many`",
        ));
    }
    let numbers = data.numbers(column, "cost")?;
    let values =
        Records::with(data, &data.choices, &[column])?.filled_values(column, "0 for no cost")?;
    Ok(Some(values.into_iter().map(|value| numbers[value as usize]).collect()))
}

fn add_options(
    data: &Data<'_>,
    rules: &[RuleEntries],
    rows: &OptionRows,
    draft: &mut Draft,
) -> Result<(), InputError> {
    let costs = costs(data)?;
    let mut line = String::new();
    csv::write_row(&mut line, rows.headings.iter().map(String::as_str));
    draft.texts.set_heading(&line);
    let mut members = Vec::from_iter(rules.iter().map(|rule| rule.members.iter().peekable()));
    for choice in 0..data.choices.len {
        let fault = |cause: String| data.row_error(&data.choices, choice, None, cause);
        let mut is_bounded = false;
        for (rule, members) in rules.iter().zip(&mut members) {
            while let Some(member) = members.next_if(|member| member.choice as usize == choice) {
                is_bounded |= !matches!(rule.effect, Effect::Colours(_));
                match &rule.effect {
                    Effect::Counts => draft.push(member.group, None),
                    Effect::Colours(column) => {
                        draft.push(member.group, Some(data.columns[*column].text(member.value)))
                    }
                    Effect::Weighs(weights) => {
                        draft
                            .push_amount(member.group, weights[member.value as usize])
                            .map_err(|it| fault(it.into()))?;
                    }
                }
            }
        }
        // An option needs a primary item, or it is in no solution.
        if !is_bounded {
            let own = draft.declare_unnamed(0..=1);
            draft.push(own, None);
        }
        costs.iter().try_for_each(|costs| draft.add_cost(costs[choice])).map_err(fault)?;
        if data.settings.drops_texts {
            draft.end_option_with("", fault)?;
        } else {
            csv::write_row(&mut line, rows.row(choice));
            draft.end_option_with(&line, fault)?;
            line.clear();
            line.extend(rows.row(choice).flat_map(|cell| [",", cell]).skip(1));
            draft.texts.label_last(&line);
        }
    }
    Ok(())
}

fn option_rows(data: &Data<'_>) -> OptionRows {
    let mut rows = OptionRows::default();
    let mut firsts = Vec::new();
    for column in data.choices.columns.iter().map(|column| &data.columns[column.id]) {
        firsts.push(rows.texts.len() as u32);
        rows.headings.push(column.name.clone());
        rows.texts.extend(column.values.iter().map(|value| value.text.clone()));
    }
    for choice in 0..data.choices.len {
        rows.cells.extend(
            data.choices
                .columns
                .iter()
                .zip(&firsts)
                .map(|(column, first)| first + column.cells[choice]),
        );
        rows.end_option();
    }
    rows
}
