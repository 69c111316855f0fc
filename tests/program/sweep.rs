//! `carom run` with `--sweep` and `--until-rest`.

use crate::*;

fn run(arguments: &str) -> Command {
    carom(Path::new("."), &format!("run {arguments}"))
}

#[test]
fn the_rows_of_a_grid_equal_those_of_separate_runs() {
    let sweep = "heptagon --seconds 2 --sweep physics.friction=0:.3:4 --sweep seed=7,8";
    let table = succeeds(&mut run(&format!("{sweep} --threads 3")));
    assert_eq!(table, succeeds(&mut run(&format!("{sweep} --threads 1"))));
    assert_eq!(column(&table, 0), ["0", "0", "0.1", "0.1", "0.2", "0.2", "0.3", "0.3"]);
    for (row, (friction, seed)) in column(&table, 0).into_iter().zip(column(&table, 1)).enumerate() {
        let alone = format!("heptagon --seconds 2 --set physics.friction={friction} --seed {seed} --json");
        let alone = succeeds(&mut run(&alone));
        let names = table.lines().next().unwrap().split(',').enumerate().skip(2);
        for (index, name) in names.filter(|(_, name)| !name.starts_with("momentum")) {
            let written = alone.split(&format!("\"{name}\": ")).nth(1).unwrap().split(',').next().unwrap();
            assert_eq!(Ok(numbers(&table, index)[row]), written.parse(), "{name}");
        }
    }
}

#[test]
fn the_time_to_rest_follows_the_closed_form_or_never_comes() {
    let table = succeeds(&mut run("drop --until-rest --sweep physics.floor_restitution=0.1:0.9:9"));
    for (restitution, time) in numbers(&table, 0).into_iter().zip(numbers(&table, 1)) {
        let expected = (10.0_f64 / 9.81).sqrt() * (1.0 + restitution) / (1.0 - restitution);
        assert!((time - expected).abs() < 0.04, "{restitution}: {time}");
    }
    assert!(succeeds(&mut run("gas --until-rest --seconds 5")).contains("never, in 5 s"));
    let creeping = "empty --until-rest --seconds 5 --set balls.position=[6,0.25] --set physics.gravity=[0.002,-9.81]";
    assert!(succeeds(&mut run(creeping)).contains("never"));
}

#[test]
fn a_bad_value_is_named_before_any_run_and_text_stays_text() {
    fails(&mut run("gas --seconds 1e8 --sweep physics.friction=0,11"), "--sweep physics.friction=11");
    fails(&mut run("gas --seconds 1 --sweep physics.friction=0:1"), "FROM:TO:COUNT");
    fails(&mut run("gas --seconds 1 --sweep seed=1,2 --sweep seed=3,4"), "swept twice");
    let table = succeeds(&mut run("gas --seconds 0 --sweep physics.gravity=[0,-1],[0,-2] --sweep title==1+1"));
    assert!(table.lines().nth(2).unwrap().starts_with("\"[0,-2]\",'=1+1,0,50,"), "{table}");
}
