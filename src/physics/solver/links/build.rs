//! Sorts links into linkages. The result depends on the order of the links, and on no entity's number.

use super::linkage::{Linkage, Node, Row};
use crate::physics::{Link, LinkEnd, LinkKind};
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;

/// A link's entity, its component and its tension.
type Entry = (Entity, Link, f64);

/// The linkages of some valid links.
pub fn linkages_of(links: &[Entry]) -> Vec<Linkage> {
    let mut links_at = EntityHashMap::<Vec<usize>>::default();
    for (index, (_, link, _)) in links.iter().enumerate() {
        link.balls().for_each(|ball| links_at.entry(ball).or_default().push(index));
    }
    let mut is_taken = vec![false; links.len()];
    let mut linkages = Vec::new();
    for (index, (_, link, _)) in links.iter().enumerate() {
        if !is_taken[index] {
            // Going from one far end keeps the links that share a ball near each other in the list.
            let (balls, _) = walk(link.from, links, &links_at);
            let (balls, own) = walk(balls[balls.len() - 1], links, &links_at);
            own.iter().for_each(|&index| is_taken[index] = true);
            linkages.push(assemble(&balls, own.into_iter().map(|index| links[index])));
        }
    }
    linkages
}

/// The balls that links join to `first`, breadth first, and those links in the same order.
fn walk(first: Entity, links: &[Entry], links_at: &EntityHashMap<Vec<usize>>) -> (Vec<Entity>, Vec<usize>) {
    let mut balls = vec![first];
    let mut numbers = EntityHashMap::from([(first, 0)]);
    let mut found = Vec::new();
    let mut visited = 0;
    while let Some(&ball) = balls.get(visited) {
        // With its links to fixed points last, a chain's links come in a row from whichever end it is walked.
        let (to_balls, to_points): (Vec<usize>, Vec<_>) =
            links_at[&ball].iter().partition(|&&index| links[index].1.to.ball().is_some());
        for index in to_balls.into_iter().chain(to_points) {
            let link = &links[index].1;
            let other = if link.from == ball { link.to.ball().unwrap_or(ball) } else { link.from };
            let number = *numbers.entry(other).or_insert_with(|| {
                balls.push(other);
                balls.len() - 1
            });
            if number <= visited {
                found.push(index);
            }
        }
        visited += 1;
    }
    (balls, found)
}

fn assemble(balls: &[Entity], links: impl Iterator<Item = Entry>) -> Linkage {
    let numbers: EntityHashMap<u32> = balls.iter().copied().zip(0..).collect();
    let mut nodes: Vec<_> = balls.iter().map(|&entity| Node { entity, ..default() }).collect();
    let mut rows = Vec::new();
    for (entity, link, tension) in links {
        let to = match link.to {
            LinkEnd::Ball(ball) => numbers[&ball],
            LinkEnd::Point(position) => {
                nodes.push(Node { position, ..default() });
                nodes.len() as u32 - 1
            }
        };
        let ends = [numbers[&link.from], to];
        let is_spring = matches!(link.kind, LinkKind::Spring { .. });
        for end in ends {
            nodes[end as usize].springs += u32::from(is_spring);
            nodes[end as usize].is_held |= !is_spring;
        }
        rows.push(Row::new(entity, link.kind, ends, link.length.unwrap_or(link.kind.lengths().min), tension));
    }
    rows.sort_by_key(Row::is_spring);
    Linkage::new(nodes, balls.len(), rows)
}
