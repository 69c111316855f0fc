//! The one rule that decides whether a pair bounces or rests.

use crate::physics::STEP;
use crate::physics::lanes::greater;
use crate::physics::tolerances::*;

/// All that the rule knows. It comes from the pair and its two balls alone.
#[derive(Clone, Copy, Debug)]
pub struct Encounter {
    /// The radius of the smaller ball, m.
    pub size: f64,
    /// The distance between the rims, m.
    pub gap: f64,
    /// The normal speed at which they close or part, m/s. At an impact it is that of the rebound.
    pub speed: f64,
    pub restitution: f64,
    /// The part of gravity that points from the first to the second, m/s². A surface adds what its curve
    /// and its motion press the ball with.
    pub gravity_along: f64,
    /// Whether each is held up, so that the other can fall towards it.
    pub held: [bool; 2],
    /// The strength of gravity, m/s².
    pub pull: f64,
    /// The recent impacts of the ball that has had fewer.
    pub hits: u16,
    /// Neither ball can take more impacts in this step.
    pub jammed: bool,
    /// Whether each is in a heap. A surface is in the heap of a ball that has a contact with it.
    pub in_heap: [bool; 2],
    /// The time between the kicks that hold either, s, or zero.
    pub substep: f64,
    /// If they have a resting contact: its force over their reduced mass, m/s².
    pub load: Option<f64>,
}

/// A pair rests when nothing would come of bouncing.
#[inline(always)]
pub fn rests(encounter: Encounter) -> bool {
    let Encounter { size, gap, speed, restitution, gravity_along, held, pull, hits, jammed, in_heap, substep, load } =
        encounter;

    // In a heap a hit would only rattle from ball to ball and die. Contacts take it instead, unless it
    // is so hard that the balls would be deep in each other before the next kick.
    let is_absorbed = in_heap == [true; 2] || in_heap.contains(&true) && hits > JOINING_HITS;
    if is_absorbed && gap < HEAP_GAP * size && speed * substep < HEAP_TRAVEL * size {
        return true;
    }
    if gap > RESTING_GAP * size {
        return false;
    }
    let touches = gap < TOUCH * size;
    if jammed || touches && speed < STILL_SPEED {
        return true;
    }

    // Otherwise it takes a force that brings them together again, or many impacts.
    let lower_is_held = if gravity_along > 0.0 { held[1] } else { held[0] };
    let falling = if lower_is_held { gravity_along.abs() } else { 0.0 };
    let pressing = greater(load.unwrap_or(0.0), falling);
    if pressing == 0.0 && hits <= ORDINARY_HITS {
        return false;
    }

    // Each flight between bounces is e times as long as the last, so all together take 1 / (1 − e)
    // times as long as the first. A pair that rests already may also hop from kick to kick.
    let dying_flight = (1.0 - restitution) * SETTLING_TIME;
    let longest_flight = dying_flight.max(SHORTEST_FLIGHT).max(if load.is_some() { 2.0 * substep } else { 0.0 });

    // A pair that is pressed together flies for 2 v / a, and v² / 2a far.
    let fastest_squared = (pressing * longest_flight / 2.0).powi(2).min(2.0 * pressing * RESTING_GAP * size);
    let is_pressed = speed * speed + 2.0 * falling * gap.max(0.0) < fastest_squared;

    // Balls that hit each other and their neighbours again and again are collapsing into a clump.
    // Without losses of their own they do so only under gravity, once they are slow.
    let rate = f64::from(hits.saturating_sub(ORDINARY_HITS)) / RECENT;
    let flight = if speed < pull * STEP { longest_flight } else { dying_flight };
    let is_collapsing = touches && rate * flight > 1.0 && speed < rate * RESTING_GAP * size;

    is_pressed || is_collapsing
}

#[cfg(test)]
mod tests {
    use super::*;

    const G: f64 = 9.81;
    /// Two free balls that part at 1 m/s after their first impact.
    const FREE: Encounter = Encounter {
        size: 0.25,
        gap: 0.0,
        speed: 1.0,
        restitution: 0.5,
        gravity_along: G,
        held: [false; 2],
        pull: G,
        hits: 1,
        jammed: false,
        in_heap: [false; 2],
        substep: 0.0,
        load: None,
    };
    const ON_FLOOR: Encounter = Encounter { held: [false, true], ..FREE };

    #[test]
    fn free_balls_bounce_at_any_speed_that_is_not_rounding() {
        assert!([1e-5, 1e-2, 1e3].into_iter().all(|speed| !rests(Encounter { speed, ..FREE })));
        assert!(rests(Encounter { speed: 0.0, ..FREE }));
        assert!(!rests(Encounter { speed: 0.0, gap: 1e-3, ..FREE }));
    }

    #[test]
    fn a_ball_on_the_floor_rests_when_its_bounces_would_end_within_the_settling_time() {
        for restitution in [0.3, 0.8, 0.99] {
            for speed in (1..400).map(|millimetres| f64::from(millimetres) * 1e-3) {
                let flights = (0..10_000).map(|bounce| 2.0 * speed * f64::powi(restitution, bounce) / G);
                let ends_soon = flights.sum::<f64>() < SETTLING_TIME;
                assert_eq!(rests(Encounter { speed, restitution, ..ON_FLOOR }), ends_soon);
            }
        }
    }

    #[test]
    fn a_ball_that_rises_to_a_ceiling_or_has_far_to_fall_does_not_rest() {
        let slow = Encounter { speed: 0.01, ..ON_FLOOR };
        assert!(rests(slow));
        assert!(!rests(Encounter { gravity_along: -G, ..slow }));
        assert!(!rests(Encounter { gap: 0.002, ..slow }));
    }

    #[test]
    fn a_hit_passes_through_a_light_load_and_a_hard_one_through_any() {
        let under = |balls: f64, speed| rests(Encounter { speed, load: Some(2.0 * balls * G), ..FREE });
        assert!(!under(2.0, 1.0));
        assert!(under(100.0, 1.0));
        assert!(!under(100.0, 10.0));
    }

    #[test]
    fn a_heap_absorbs_all_but_hard_hits_and_the_first_from_outside() {
        let inside = Encounter { in_heap: [true; 2], substep: 0.004, ..FREE };
        assert!(rests(inside));
        assert!(!rests(Encounter { speed: 50.0, ..inside }));
        let landing = Encounter { in_heap: [false, true], ..inside };
        assert!(!rests(landing));
        assert!(rests(Encounter { hits: JOINING_HITS + 1, ..landing }));
    }

    #[test]
    fn many_impacts_end_in_rest_only_in_a_tight_and_lossy_clump() {
        let rattling = Encounter { hits: 40, ..FREE };
        assert!(rests(rattling));
        assert!(!rests(Encounter { speed: 100.0, ..rattling }));
        assert!(!rests(Encounter { restitution: 1.0, hits: u16::MAX, ..rattling }));
        assert!(!rests(Encounter { hits: ORDINARY_HITS, speed: 1e-3, ..rattling }));
    }

    #[test]
    fn nothing_rests_across_a_wide_gap() {
        assert!(rests(Encounter { jammed: true, ..FREE }));
        assert!(!rests(Encounter { gap: 0.2, jammed: true, in_heap: [true; 2], load: Some(1e6), ..FREE }));
    }

    #[test]
    fn an_elastic_ball_keeps_its_contact_while_it_hops_from_kick_to_kick() {
        let hopping = Encounter { speed: G * 1e-3 / 2.0, restitution: 1.0, substep: 1e-3, ..ON_FLOOR };
        assert!(rests(Encounter { load: Some(G), ..hopping }));
        assert!(!rests(hopping));
    }
}
