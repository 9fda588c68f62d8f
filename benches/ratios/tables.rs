//! Every contender's cost and ratio: plain for the docs, and beside the floors for the terminal.

use protoenc_benches::{Kind, Outcome, Table, figure};

const LABELS: [&str; 2] = ["Work", "Contender"];

pub fn plain(outcomes: &[&Outcome], unit: &str) -> String {
    let mut table = Table::new(&LABELS, &[unit, "Ratio"]);
    for outcome in outcomes {
        (0..outcome.costs.len()).for_each(|index| table.row(cells(outcome, index)));
    }
    table.to_string()
}

pub fn with_floors(outcomes: &[&Outcome], unit: &str) -> String {
    let mut table = Table::new(&LABELS, &[unit, "Ratio", "Floor", "Holds"]);
    let (mut floors, mut held) = (0, 0);
    for outcome in outcomes {
        let unchecked = outcome.costs.iter().find(|(entry, _)| entry.kind == Kind::Unchecked);
        for (index, &(entry, cost)) in outcome.costs.iter().enumerate() {
            let verdict = entry.floor.map(|floor| {
                let holds = cost / outcome.costs[0].1 >= floor;
                floors += 1;
                held += usize::from(holds);
                let out_of_reach = unchecked.is_some_and(|(_, unchecked)| cost / unchecked < floor);
                [figure(floor) + if out_of_reach { " †" } else { "" }, if holds { "yes" } else { "NO" }.into()]
            });
            table.row(cells(outcome, index).into_iter().chain(verdict.unwrap_or_default()));
        }
    }
    format!(
        "{table}\n{held} of {floors} floors hold. A floor is the least ratio wanted; unchecked pointers miss those with † too.\n"
    )
}

fn cells(outcome: &Outcome, index: usize) -> [String; 4] {
    let (entry, cost) = outcome.costs[index];
    [
        if index == 0 { outcome.title.clone() } else { String::new() },
        format!("{}{}", entry.name, if entry.kind == Kind::OwnFormat { " (own format)" } else { "" }),
        figure(cost),
        if index == 0 { String::new() } else { figure(cost / outcome.costs[0].1) },
    ]
}
