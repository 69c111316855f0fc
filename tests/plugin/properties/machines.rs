//! Balls of mixed materials, some of them linked, in a container that moves.

use super::*;

const MIDDLE: DVec2 = DVec2::new(10.0, 10.0);
/// No ball starts farther from the middle, and no side of the container is nearer, m.
const INSIDE: f64 = 2.6;

fn random_motion(rng: &mut SeededRng) -> Motion {
    let mut maybe = |most: f64| one_of(rng, &[0.0, 1.0]) * rng.random_range(-most..most);
    Motion {
        velocity: xy(maybe(0.5), maybe(0.5)),
        spin: maybe(6.0),
        shake: xy(maybe(0.3), maybe(0.3)),
        swing: maybe(30.0),
        period: rng.random_range(0.2..2.0),
        pivot: Some(MIDDLE + xy(rng.random_range(-0.5..0.5), 0.0)),
        until: one_of(rng, &[None, None, Some(1.234)]),
    }
}

/// Returns the container, which has the radius 4 m and `sides` sides, or none if it is round.
fn add_container(lab: &mut Lab, rng: &mut SeededRng, sides: u32, restitution: f64) -> Entity {
    let motion = random_motion(rng);
    match sides {
        0 => lab.world().spawn((CircularArc { restitution, ..CircularArc::ring(MIDDLE, 4.0) }, motion)).id(),
        _ => lab.world().spawn((Polyline { restitution, ..polygon(MIDDLE, 4.0, sides) }, motion)).id(),
    }
}

fn add_balls(lab: &mut Lab, rng: &mut SeededRng, tries: u32, heaviest: f64) {
    for _ in 0..tries {
        let radius = rng.random_range(0.1..0.3);
        let position = MIDDLE + DVec2::from_angle(rng.random_range(0.0..6.3)) * rng.random_range(0.0..INSIDE - radius);
        if lab.all().iter().all(|ball| ball.position.distance(position) > ball.radius + radius) {
            lab.add(position, DVec2::ZERO, radius, heaviest.powf(rng.random()));
        }
    }
}

/// Links some balls to near ones, and returns those links.
fn add_links(lab: &mut Lab, rng: &mut SeededRng, kinds: &[LinkKind]) -> Vec<Entity> {
    let balls = lab.all();
    let share = one_of(rng, &[0.0, 0.3, 0.9]);
    let mut links = Vec::new();
    for index in (1..balls.len()).filter(|_| rng.random_bool(share)).collect::<Vec<_>>() {
        let distance = |other: &usize| balls[*other].position.distance(balls[index].position);
        let nearest = (0..index).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap();
        let link = Link { kind: one_of(rng, kinds), ..Link::rod(lab.balls[index], lab.balls[nearest]) };
        links.push(lab.world().spawn(link).id());
    }
    links
}

/// A link, and the distance between its ends.
fn measure(lab: &Lab, link: Entity) -> (Link, f64) {
    let link = *lab.app.world().get::<Link>(link).unwrap();
    let [from, to] = link.ends(|ball| lab.app.world().get::<Position>(ball).map(|position| position.0)).unwrap();
    (link, from.distance(to))
}

#[test]
fn no_ball_leaves_its_container_no_link_gives_and_energy_comes_only_from_work() {
    for_each_seed(2, &[106, 384], |seed| {
        let [one, three] = [1, 3].map(|threads| {
            let rng = &mut seeded_rng(seed + (5 << 32));
            let mut lab = Lab::new(20.0, 20.0, random_laws(rng));
            lab.app.insert_resource(Workers::new(threads)).insert_resource(AirDensity(one_of(rng, &[0.0, 0.0, 5.0])));
            let (sides, bounce) = (one_of(rng, &[0, 4, 7]), 0.9 * restitution(rng));
            let container = add_container(&mut lab, rng, sides, bounce);
            let (belt, tries, heaviest) =
                (one_of(rng, &[0.0, 0.0, 3.0]), one_of(rng, &[2, 8, 60]), one_of(rng, &[1.0, 30.0]));
            lab.world().entity_mut(container).insert(Belt(belt));
            add_balls(&mut lab, rng, tries, heaviest);
            for ball in lab.balls.clone().into_iter().step_by(3) {
                let own = (Restitution(restitution(rng)), Friction(rng.random()), Inertia(rng.random_range(0.1..1.0)));
                lab.world().entity_mut(ball).insert(own);
            }
            let spring = LinkKind::Spring { stiffness: one_of(rng, &[20.0, 5e3]), damping: one_of(rng, &[0.0, 3.0]) };
            let links = add_links(&mut lab, rng, &[LinkKind::Rod, LinkKind::String, spring]);

            let start = lab.energy();
            let mut most_motion = 1.0_f64;
            for step in 0..180 {
                lab.run(STEP);
                let back = lab.world().get::<Pose>(container).unwrap().progress.placement.inverse();
                let mut motion = 0.0;
                for ball in lab.all() {
                    let offset = back.apply(ball.position) - MIDDLE;
                    let half_angle = std::f64::consts::PI / f64::from(sides);
                    let clear_of = |side: u32| {
                        4.0 * half_angle.cos() - offset.dot(DVec2::from_angle(f64::from(2 * side + 1) * half_angle))
                    };
                    let clear = (0..sides).map(clear_of).fold(4.0 - offset.length(), f64::min);
                    assert!(clear > 0.7 * ball.radius, "seed {seed}, step {step}: {ball:?} is {clear} m from the side");
                    motion += ball.mass * (ball.velocity.length_squared() / 2.0 + G * ball.radius);
                }
                most_motion = most_motion.max(motion);
                let mut stored = 0.0;
                for (link, distance) in links.iter().map(|&link| measure(&lab, link)) {
                    let stretch = distance / link.length.unwrap() - 1.0;
                    let error = if link.kind == LinkKind::Rod { stretch.abs() } else { stretch };
                    assert!(
                        link.kind == spring || error < 0.05,
                        "seed {seed}, step {step}: {link:?} is off by {error}"
                    );
                    stored += link.energy(distance);
                }
                let gained = lab.energy() + stored - start - lab.work;
                assert!(gained < 0.01 * most_motion, "seed {seed}, step {step}: {gained} J of {most_motion}");
            }
            lab.all()
        });
        assert!(one == three, "seed {seed}");
    });
}

#[test]
fn with_no_losses_the_energy_gained_is_the_work_done() {
    for_each_seed(2, &[], |seed| {
        let rng = &mut seeded_rng(seed + (6 << 32));
        let mut lab = Lab::new(20.0, 20.0, laws(one_of(rng, &[0.0, G]), 1.0, 0.0));
        let sides = one_of(rng, &[0, 4, 7]);
        add_container(&mut lab, rng, sides, 1.0);
        add_balls(&mut lab, rng, 12, 10.0);
        let links = add_links(&mut lab, rng, &[LinkKind::Rod]);
        let start = lab.energy();
        lab.run(3.0);
        let scale: f64 = lab.all().iter().map(|ball| ball.mass * (ball.velocity.length_squared() / 2.0 + G)).sum();
        let error = (lab.energy() - start - lab.work) / scale;
        assert!(error.abs() < if links.is_empty() { 1e-9 } else { 1e-2 }, "seed {seed}: {error}");
    });
}

#[test]
fn whatever_crushes_the_balls_they_stay_finite_and_in_the_room() {
    for_each_seed(8, &[12, 64], |seed| {
        let rng = &mut seeded_rng(seed + (7 << 32));
        let mut lab = Lab::new(12.7, 12.7, random_laws(rng));
        let bounce = restitution(rng);
        let container = add_container(&mut lab, rng, 4, bounce);
        lab.world().get_mut::<Motion>(container).unwrap().velocity = xy(one_of(rng, &[3.0, 40.0]), 1.0);
        let stairs = Stairs { top_left: xy(3.0, 8.0), steps: 3, ..default() };
        let (motion, peg_motion) = (random_motion(rng), random_motion(rng));
        lab.world().spawn((stairs, Motion { velocity: xy(4.0, 0.0), ..motion }));
        lab.world().spawn((Peg::new(xy(14.0, 10.0), 1.0), Motion { velocity: xy(-3.0, 0.0), ..peg_motion }));
        add_balls(&mut lab, rng, 12, 100.0);
        add_links(&mut lab, rng, &[LinkKind::Rod, LinkKind::String]);
        let anchored = Link::rod(lab.balls[0], MIDDLE);
        lab.world().spawn(anchored);
        for step in 0..180 {
            lab.run(STEP);
            let room = *lab.world().resource::<Room>();
            for ball in lab.all() {
                let is_sound = room.contains(ball.position) && ball.velocity.length() < 1e5 && ball.spin.is_finite();
                assert!(is_sound, "seed {seed}, step {step}: {ball:?}");
            }
        }
    });
}
