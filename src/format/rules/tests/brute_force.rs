//! Random small rules files, against a plain reading of the rules on every set of choices.

use super::{count, least_cost, read};
use dlx::Decimal;
use fastrand::Rng;
use std::collections::{BTreeMap, BTreeSet};

/// Every value is a small number. A record is a choice with its facts, and perhaps one of its tags.
type Record = BTreeMap<&'static str, u32>;
type Condition = Vec<(&'static str, Vec<u32>)>;

const PEOPLE: u32 = 3;
const DAYS: u32 = 4;

struct World {
    choices: Vec<Record>,
    people: Vec<Record>,
    days: Vec<Record>,
    tags: Vec<Record>,
}

#[derive(Default)]
struct Rule {
    per: Vec<&'static str>,
    condition: Condition,
    /// Whether it adds up `length`, which is written in halves.
    has_sum: bool,
    least: Option<u32>,
    /// `Some(None)` stands for the column `most`.
    most: Option<Option<u32>>,
    short: Option<u32>,
    over: Option<u32>,
    /// A condition for each day of a run.
    steps: Option<Vec<Condition>>,
    same: Option<&'static str>,
}

impl World {
    fn random(random: &mut Rng) -> Self {
        let all = (0..PEOPLE * DAYS * 2).map(|it| {
            [("who", it % PEOPLE), ("day", it / PEOPLE % DAYS), ("job", it / PEOPLE / DAYS)]
        });
        let mut choices =
            Vec::from_iter(random.choose_multiple(all, 8).into_iter().map(Record::from));
        choices.iter_mut().for_each(|choice| _ = choice.insert("pay", random.u32(..9)));
        let people = (0..PEOPLE).map(|who| {
            [("who", who), ("team", random.u32(..2)), ("most", random.u32(1..4))].into()
        });
        let people = people.collect();
        let days =
            (0..DAYS).rev().map(|day| [("day", day), ("length", random.u32(..5))].into()).collect();
        let tags = (0..3)
            .map(|_| [("who", random.u32(..PEOPLE)), ("tag", random.u32(..2))].into())
            .collect();
        Self { choices, people, days, tags }
    }

    fn values(&self, column: &str) -> BTreeSet<u32> {
        let tables = [&self.choices, &self.people, &self.days, &self.tags];
        tables.into_iter().flatten().filter_map(|row| row.get(column).copied()).collect()
    }

    /// The record with all the facts that its values decide.
    fn with_facts(&self, mut record: Record) -> Record {
        for (key, facts) in [("who", &self.people), ("day", &self.days)] {
            let row = facts.iter().find(|row| row.get(key) == record.get(key));
            row.into_iter()
                .flatten()
                .for_each(|(&column, &value)| _ = record.entry(column).or_insert(value));
        }
        record
    }

    /// The record of each chosen choice that has these values, and meets the conditions.
    fn members(&self, chosen: u32, key: &Record, conditions: &[&Condition]) -> Vec<Record> {
        let holds = |record: &Record| {
            key.iter().all(|(column, value)| record.get(column) == Some(value))
                && conditions
                    .iter()
                    .copied()
                    .flatten()
                    .all(|(it, values)| record.get(it).is_some_and(|it| values.contains(it)))
        };
        let choices = self.choices.iter().enumerate().filter(|(place, _)| chosen >> place & 1 == 1);
        let member = |(_, choice): (usize, &Record)| {
            let record = self.with_facts(choice.clone());
            let tags = self.tags.iter().filter(|tag| tag["who"] == record["who"]);
            let tagged = tags.map(|tag| record.clone().into_iter().chain(tag.clone()).collect());
            [record.clone()].into_iter().chain(tagged).find(holds)
        };
        choices.filter_map(member).collect()
    }

    fn groups(&self, rule: &Rule) -> Vec<Record> {
        let mut groups = vec![Record::new()];
        for &column in &rule.per {
            let with = |group: &Record, value| {
                group.clone().into_iter().chain([(column, value)]).collect()
            };
            groups = groups
                .iter()
                .flat_map(|group| self.values(column).into_iter().map(|it| with(group, it)))
                .collect();
        }
        groups.retain(|group| {
            let facts = self.with_facts(group.clone());
            rule.condition
                .iter()
                .all(|(column, values)| facts.get(column).is_none_or(|it| values.contains(it)))
        });
        groups
    }

    /// The rule's penalties in halves, unless it is broken.
    fn penalty(&self, rule: &Rule, chosen: u32) -> Option<u32> {
        let mut penalty = 0;
        for group in self.groups(rule) {
            let on_day = |day, step| {
                let mut members = self.members(chosen, &group, &[&rule.condition, step]);
                members.retain(|member| member["day"] == day);
                members
            };
            let runs: Vec<Vec<Record>> = match &rule.steps {
                None => vec![self.members(chosen, &group, &[&rule.condition])],
                Some(steps) => (0..=DAYS - steps.len() as u32)
                    .map(|first| {
                        (first..).zip(steps).flat_map(|(day, step)| on_day(day, step)).collect()
                    })
                    .collect(),
            };
            for members in runs {
                if rule
                    .same
                    .is_some_and(|column| members.iter().any(|it| it[column] != members[0][column]))
                {
                    return None;
                }
                let halves: u32 =
                    members.iter().map(|it| if rule.has_sum { it["length"] } else { 2 }).sum();
                let most = rule
                    .most
                    .map(|most| most.unwrap_or_else(|| self.with_facts(group.clone())["most"]));
                let below = (2 * rule.least.unwrap_or(0)).saturating_sub(halves);
                let above = most.map_or(0, |most| halves.saturating_sub(2 * most));
                for (units, price) in [(below, rule.short), (above, rule.over)] {
                    penalty += if units > 0 { units * price? } else { 0 };
                }
            }
        }
        Some(penalty)
    }
}

impl Rule {
    fn random(world: &World, random: &mut Rng) -> Self {
        let condition = |random: &mut Rng, count| {
            let columns = random.choose_multiple(["who", "day", "job", "team", "tag"], count);
            columns
                .into_iter()
                .map(|it| {
                    (it, random.choose_multiple(world.values(it), 1 + usize::from(it == "day")))
                })
                .collect()
        };
        let [columns, conditions] = [(); 2].map(|()| random.usize(..3));
        let per = random.choose_multiple(["who", "day", "job", "team", "tag"], columns);
        let mut rule = Self { per, condition: condition(random, conditions), ..Self::default() };
        if random.u8(..3) == 0 && !rule.per.contains(&"day") {
            let width = random.usize(..2);
            rule.steps = Some((0..random.usize(1..4)).map(|_| condition(random, width)).collect());
        }
        if random.u8(..6) == 0 {
            return Self { same: random.choice(["job", "day", "team"]), ..rule };
        }
        rule.has_sum = random.u8(..3) == 0;
        rule.least = (random.u8(..3) == 0).then_some(1);
        let most = if rule.per.contains(&"who") && random.bool() {
            None
        } else {
            Some(rule.least.unwrap_or(0) + random.u32(..3))
        };
        rule.most = (rule.least.is_none() || random.bool()).then_some(most);
        rule.short = rule.least.and((random.u8(..3) > 0).then(|| random.u32(..9)));
        rule.over = rule.most.and(random.bool().then(|| random.u32(..9)));
        rule
    }

    fn toml(&self) -> String {
        let condition = |it: &Condition| {
            format!(
                "{{ {} }}",
                Vec::from_iter(it.iter().map(|(column, values)| format!("{column} = {values:?}")))
                    .join(", ")
            )
        };
        let is_window = self.steps.iter().flatten().all(Vec::is_empty);
        let number = |number: Option<u32>| number.map(|it| it.to_string());
        let keys = [
            ("per", Some(format!("{:?}", self.per))),
            ("where", Some(condition(&self.condition))),
            ("sum", self.has_sum.then(|| "'length'".into())),
            ("at_least", number(self.least)),
            ("at_most", self.most.map(|most| number(most).unwrap_or("'most'".into()))),
            ("short", number(self.short)),
            ("over", number(self.over)),
            ("along", self.steps.as_ref().map(|_| "'day'".into())),
            ("window", self.steps.as_ref().filter(|_| is_window).map(|it| it.len().to_string())),
            (
                "steps",
                self.steps
                    .as_ref()
                    .filter(|_| !is_window)
                    .map(|it| format!("[{}]", Vec::from_iter(it.iter().map(condition)).join(", "))),
            ),
            ("same", self.same.map(|column| format!("'{column}'"))),
        ];
        "[[rule]]\n".to_owned()
            + &String::from_iter(
                keys.into_iter().filter_map(|(key, it)| Some(format!("{key} = {}\n", it?))),
            )
    }
}

fn csv(rows: &[Record]) -> String {
    let cell = |(&column, &value): (&&str, &u32)| {
        (f64::from(value) / if column == "length" { 2.0 } else { 1.0 }).to_string()
    };
    let lines = rows.iter().map(|row| Vec::from_iter(row.iter().map(cell)).join(",") + "\n");
    Vec::from_iter(rows[0].keys().copied()).join(",") + "\n" + &String::from_iter(lines)
}

#[test]
fn counts_and_least_costs_agree() {
    const HEAD: &str = "cost = 'pay'\nchoices = { file = 'choices' }\nfacts = [{ file = 'people', by = 'who' }, \
                        { file = 'days', by = 'day' }, { file = 'tags', by = 'who', many = true }]\n";
    let mut solvable = 0;
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let world = World::random(&mut random);
        let rules =
            Vec::from_iter((0..random.usize(1..4)).map(|_| Rule::random(&world, &mut random)));
        let halves = |chosen: u32| {
            let pay: u32 =
                world.members(chosen, &Record::new(), &[]).iter().map(|it| 2 * it["pay"]).sum();
            rules.iter().try_fold(pay, |sum, rule| Some(sum + world.penalty(rule, chosen)?))
        };
        let costs = Vec::from_iter((0..1 << world.choices.len()).filter_map(halves));
        let text = HEAD.to_owned() + &String::from_iter(rules.iter().map(Rule::toml));
        let [choices, people, days, tags] =
            [&world.choices, &world.people, &world.days, &world.tags].map(|it| csv(it));
        let tables =
            [("choices", &*choices), ("people", &people), ("days", &days), ("tags", &tags)];
        let file = read(&text, &tables).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let least = costs.iter().min().map(|&halves| Decimal::from(halves) / Decimal::TWO);
        assert_eq!((count(&file), least_cost(&file)), (costs.len(), least), "{text}\n{tables:?}");
        solvable += usize::from(least.is_some());
    }
    assert!(solvable > 100, "{solvable}");
}
