//! One rule: it puts the choices into groups, and each group becomes an item.

use super::column::{DASH, EMPTY, ValueId, is_nothing};
use super::condition::Filter;
use super::data::{ColumnId, Data, MOST_ROWS};
use super::records::Records;
use super::spec::{Amount, Rule};
use super::table::{Table, TableColumn};
use crate::cost::Prices;
use crate::format::cover_file::bounds::{Bounds, Steps};
use crate::format::cover_file::draft::{Draft, TOO_FINE, Times};
use crate::format::cover_file::over_limit;
use crate::format::text::{InputError, Message, message, quoted};
use dlx::{Decimal, ItemId};
use hashbrown::HashMap;
use std::ops::Range;
use toml::Spanned;

/// The most places that one rule may give to choices, over all its groups.
const MOST_MEMBERS: usize = 10 * MOST_ROWS;

/// A choice in a group, with its value in the column of `sum` or `same`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member<G> {
    pub choice: u32,
    pub group: G,
    pub value: ValueId,
}

/// What a choice does to the items of one rule.
pub enum Effect {
    Counts,
    /// By value, its weight.
    Weighs(Vec<Decimal>),
    /// Its value in this column is their colour.
    Colours(ColumnId),
}

/// The entries that a rule gives to the options.
pub struct RuleEntries {
    /// By rising choice.
    pub members: Vec<Member<ItemId>>,
    pub effect: Effect,
}

/// The runs of consecutive values that divide each group further. Without `along` there is one.
struct Runs {
    along: Option<ColumnId>,
    ordered: Vec<ValueId>,
    count: usize,
    length: usize,
    /// A condition for each place in a run, or none.
    steps: Vec<Filter>,
}

impl Runs {
    fn new(data: &Data<'_>, rule: &Rule) -> Result<Self, InputError> {
        let along = rule.along.as_ref().map(|name| data.column(name)).transpose()?;
        let ordered = along.map_or(Ok(vec![EMPTY]), |column| data.ordered(column))?;
        let length = rule.run_length().unwrap_or(1);
        let steps = rule.steps.iter().flatten().map(|step| Filter::new(data, Some(step)));
        let steps = steps.collect::<Result<_, _>>()?;
        Ok(Self {
            along,
            count: (ordered.len() + 1).saturating_sub(length),
            ordered,
            length,
            steps,
        })
    }

    /// Each record's place among the ordered values, if it has one.
    fn places(&self, data: &Data<'_>, records: &Records<'_>) -> Vec<Option<u32>> {
        let Some(column) = self.along else { return vec![Some(0); records.rows().len()] };
        let mut places = vec![None; data.columns[column].values.len()];
        (0..).zip(&self.ordered).for_each(|(place, &value)| places[value as usize] = Some(place));
        records.values(column).into_iter().map(|value| places[value as usize]).collect()
    }

    /// The runs that hold this place. If they have steps, it is the one that has it at this `step`.
    fn holding(&self, place: usize, step: usize) -> Range<usize> {
        let furthest = if self.steps.is_empty() { self.length } else { step + 1 };
        (place + 1).saturating_sub(furthest)..self.count.min((place + 1).saturating_sub(step))
    }
}

pub struct Grouping<'g> {
    data: &'g Data<'g>,
    rule: &'g Spanned<Rule>,
    name: &'g str,
    per: Vec<ColumnId>,
    filter: Filter,
    runs: Runs,
    /// The number of each combination of values of `per`, as first met.
    groups: HashMap<Vec<ValueId>, usize>,
}

impl<'g> Grouping<'g> {
    /// Declares the rule's items.
    pub fn declare(
        data: &'g Data<'g>,
        rule: &'g Spanned<Rule>,
        name: &'g str,
        draft: &mut Draft,
    ) -> Result<RuleEntries, InputError> {
        let written = rule.get_ref();
        if let Some(cause) = written.contradiction() {
            return Err(data.text.error(rule.span(), format!("rule {}: {cause}", quoted(name))));
        }
        let per = data.all_columns(&written.per.0)?;
        let filter = Filter::new(data, written.condition.as_ref())?;
        let runs = Runs::new(data, written)?;
        let doubt = [&filter].into_iter().chain(&runs.steps).find_map(|it| data.unsplit_list(it));
        doubt.into_iter().for_each(|doubt| draft.warnings.push(|| doubt));
        let mut grouping = Self { data, rule, name, per, filter, runs, groups: HashMap::new() };
        let valued = written.sum.as_ref().or(written.same.as_ref());
        let valued = valued.map(|name| data.column(name)).transpose()?;
        let effect = match valued {
            None => Effect::Counts,
            Some(column) if written.same.is_some() => Effect::Colours(column),
            Some(column) => Effect::Weighs(data.amounts(column, "weight")?),
        };
        let colours = valued.filter(|_| written.same.is_some());
        let naming =
            Vec::from_iter(grouping.per.iter().copied().chain(grouping.runs.along).chain(colours));
        data.check_filled(&data.choices, &naming)?;
        naming.iter().try_for_each(|&column| data.check_spelling(column, true))?;
        // A group without choices matters only if it needs some.
        if written.least().is_some() {
            grouping.list_groups()?;
        }
        let members = grouping.members(valued, &effect)?;
        if members.is_empty() {
            draft.warnings.push(|| grouping.error("no choice counts in it"));
        }
        let items = grouping.declare_items(&members, &effect, draft)?;
        let with_item = |Member { choice, group, value }: Member<usize>| Member {
            choice,
            group: items[group].expect("a group with a member has an item"),
            value,
        };
        Ok(RuleEntries { members: members.into_iter().map(with_item).collect(), effect })
    }

    fn error(&self, cause: impl Into<Message>) -> InputError {
        self.data
            .text
            .error(self.rule.span(), message!("rule {}: {}", quoted(self.name), cause.into()))
    }

    fn group_of(&mut self, key: &[ValueId]) -> usize {
        let next = self.groups.len();
        self.groups
            .get(key)
            .copied()
            .unwrap_or_else(|| *self.groups.entry(key.to_vec()).or_insert(next))
    }

    fn check_size(&self) -> Result<(), InputError> {
        match self.groups.len().saturating_mul(self.runs.count) {
            ..=MOST_ROWS => Ok(()),
            _ => Err(self.error(over_limit(MOST_ROWS, "groups"))),
        }
    }

    /// Numbers the groups that exist whatever the choices are.
    fn list_groups(&mut self) -> Result<(), InputError> {
        let data = self.data;
        let per = self.per.clone();
        let mut tables = Vec::from_iter(data.facts_by(&per).map(|facts| &facts.table));
        let factors = || per.iter().map(|&column| (column, data.named(column))).collect();
        let every = tables
            .is_empty()
            .then(|| data.combinations(factors(), self.rule.span()))
            .transpose()?;
        tables.extend(&every);
        let mut filter = self.filter.clone();
        filter.columns.retain(|(column, _)| data.is_fact_of(*column, &per));
        for table in tables {
            let records = Records::with(data, table, &Vec::from_iter(filter.column_ids()))?;
            let keys = records.keys(&per);
            for (record, _) in filter.apply(&records).into_iter().enumerate().filter(|it| it.1) {
                self.group_of(keys.of(record));
            }
        }
        Ok(())
    }

    /// The choices that count. Run `r` of group `g` has the number `g * runs.count + r`.
    fn members(
        &mut self,
        valued: Option<ColumnId>,
        effect: &Effect,
    ) -> Result<Vec<Member<usize>>, InputError> {
        let mut members = Vec::new();
        // Each step has records of its own, since a choice may lack the facts that another step asks for.
        for step in 0..self.runs.steps.len().max(1) {
            self.add_members(step, valued, effect, &mut members)?;
        }
        // Through facts that are `many`, a choice may reach a group several times, and counts once.
        members.sort();
        members.dedup();
        match members
            .windows(2)
            .any(|pair| (pair[0].choice, pair[0].group) == (pair[1].choice, pair[1].group))
        {
            true => {
                Err(self.error("a choice reaches one group with two values of `sum` or `same`"))
            }
            false => Ok(members),
        }
    }

    fn add_members(
        &mut self,
        step: usize,
        valued: Option<ColumnId>,
        effect: &Effect,
        members: &mut Vec<Member<usize>>,
    ) -> Result<(), InputError> {
        let data = self.data;
        let mut filter = self.filter.clone();
        filter.columns.extend(self.runs.steps.get(step).iter().flat_map(|it| it.columns.clone()));
        let columns = filter.column_ids().chain(self.per.iter().copied());
        let columns = Vec::from_iter(columns.chain(self.runs.along).chain(valued));
        let records = Records::with(data, &data.choices, &columns)?;
        let count = records.rows().len();
        if count.saturating_mul(self.runs.length.min(self.runs.count)) > MOST_MEMBERS {
            let cause = format!("its runs hold {}", over_limit(MOST_MEMBERS, "choices"));
            return Err(self.error(cause));
        }
        let keys = records.keys(&self.per);
        let values = match (valued, effect) {
            (Some(column), Effect::Weighs(_)) => {
                records.filled_values(column, "0 for no weight")?
            }
            (Some(column), _) => records.values(column),
            (None, _) => vec![EMPTY; count],
        };
        let places = self.runs.places(data, &records);
        for (record, is_counted) in filter.apply(&records).into_iter().enumerate() {
            let value = values[record];
            let has_effect = match effect {
                Effect::Counts => true,
                Effect::Weighs(weights) => !weights[value as usize].is_zero(),
                Effect::Colours(_) => !is_nothing(value),
            };
            let has_group = !keys.of(record).iter().copied().any(is_nothing);
            if let Some(place) = places[record].filter(|_| is_counted && has_effect && has_group) {
                let choice = records.rows()[record];
                let group = self.group_of(keys.of(record));
                self.check_size()?;
                let first = group * self.runs.count;
                let runs = self.runs.holding(place as usize, step);
                members.extend(runs.map(|run| Member { choice, group: first + run, value }));
            }
        }
        Ok(())
    }

    /// A row for each group.
    fn table(&self) -> Table {
        let column = |(place, &id): (usize, &ColumnId)| {
            let mut cells = vec![EMPTY; self.groups.len()];
            self.groups.iter().for_each(|(key, &group)| cells[group] = key[place]);
            TableColumn { id, cells, named: Vec::new(), at: None }
        };
        Table {
            columns: self.per.iter().enumerate().map(column).collect(),
            len: self.groups.len(),
            source: None,
        }
    }

    /// Each group's bound or penalty, if it has one.
    fn amounts(
        &self,
        groups: &Table,
        amount: Option<&Amount>,
        noun: &'static str,
    ) -> Result<Vec<Option<Decimal>>, InputError> {
        let data = self.data;
        let Some(amount) = amount else { return Ok(vec![None; groups.len]) };
        let Some(name) = amount.get_ref().as_str() else {
            return match data.text.number(amount)? {
                number if number >= Decimal::ZERO => Ok(vec![Some(number); groups.len]),
                _ => Err(data.text.error(amount.span(), format!("a {noun} is a number from 0"))),
            };
        };
        let column = data.column(&Spanned::new(amount.span(), name.to_owned()))?;
        if !data.is_fact_of(column, &self.per) {
            let cause = format!(
                "{} may differ within a group; give it in facts by the columns of `per`",
                quoted(name)
            );
            return Err(data.text.error(amount.span(), cause));
        }
        let numbers = data.amounts(column, noun)?;
        let values = Records::with(data, groups, &[column])?
            .filled_values(column, "a number, or `-` for none")?;
        Ok(values
            .into_iter()
            .map(|value| (value != DASH).then(|| numbers[value as usize]))
            .collect())
    }

    /// The item of each run of each group, unless it has no members and needs none.
    fn declare_items(
        &self,
        members: &[Member<usize>],
        effect: &Effect,
        draft: &mut Draft,
    ) -> Result<Vec<Option<ItemId>>, InputError> {
        let rule = self.rule.get_ref();
        self.check_size()?;
        let count = self.groups.len() * self.runs.count;
        let mut has_members = vec![false; count];
        members.iter().for_each(|member| has_members[member.group] = true);
        let steps = match effect {
            Effect::Weighs(weights) => Some(
                weights
                    .iter()
                    .copied()
                    .try_fold(Steps::WHOLE, Steps::holding)
                    .ok_or_else(|| self.error(TOO_FINE))?,
            ),
            _ => None,
        };
        let groups = self.table();
        let keys = groups.keys(&self.per);
        let least = self.amounts(&groups, rule.least(), "bound")?;
        let most = self.amounts(&groups, rule.most(), "bound")?;
        let short = self.amounts(&groups, rule.short.as_ref(), "penalty")?;
        let over = self.amounts(&groups, rule.over.as_ref(), "penalty")?;
        let mut items = vec![None; count];
        let mut name = String::new();
        for (number, item) in items.iter_mut().enumerate() {
            let group = number / self.runs.count;
            let bounds = Bounds { min: least[group].unwrap_or_default(), max: most[group] };
            if !has_members[number] && bounds.min.is_zero() {
                continue;
            }
            self.write_item_name(&mut name, keys.of(group), number % self.runs.count);
            let fault = |cause: Message| {
                self.data.text.error(self.rule.span(), message!("{}: {}", &name, cause))
            };
            let times = match effect {
                Effect::Colours(_) => Times::Secondary,
                _ => Times::Amounts(bounds.checked().map_err(|cause| fault(cause.into()))?),
            };
            let id = draft.declare_weighted(&name, times, steps).map_err(fault)?;
            let prices = Prices { below: short[group], above: over[group] };
            draft.prices.extend((prices != Prices::default()).then_some((id, prices)));
            *item = Some(id);
        }
        Ok(items)
    }

    /// As in `five days in a row, for nurse N03, from date 2027-03-01`.
    fn write_item_name(&self, name: &mut String, key: &[ValueId], run: usize) {
        self.name.clone_into(name);
        if !key.is_empty() {
            name.push_str(", for ");
            self.data.describe_in(name, &self.per, key);
        }
        if let Some(along) = self.runs.along {
            name.push_str(", from ");
            self.data.describe_in(name, &[along], &[self.runs.ordered[run]]);
        }
    }
}
