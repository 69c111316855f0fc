//! What people really type is either taken, or answered with what to write.

use crate::*;
use std::fs;
use tempfile::tempdir;

#[test]
fn a_mistake_in_a_file_shows_what_to_write() {
    let utf16 = |mark: &str| format!("{mark}seed = 2\n").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let cases: [(&[u8], &str); 12] = [
        (b"gravity = 9.81", "under [physics], as `gravity = [0, -9.81]`"),
        (b"[physics]\ngravity = 9.81 # down", "write `gravity = [0, -9.81]`"),
        (b"[room]\nfloor_restitution = 1", "under [physics]"),
        (b"[balls]\nposition = [1, 1]", "write `[[balls]]`"),
        (b"[[physics]]\nfriction = 1", "write `[physics]`"),
        (b"[[balls]]\nposition = [1, 1]\nradius = 0,25", "line 3: `radius = 0,25`: write `radius = 0.25`"),
        (b"[[scatter]]\nradius = .25", "write `radius = 0.25`"),
        (b"[[balls]]\nposition = [.5, 1]", "write `position = [0.5, 1]`"),
        (b"[[scatter]]\ncolour = #ff0000", "write `colour = \"#ff0000\"`"),
        (b"[view]\ntrails = True", "write `trails = true`"),
        (&utf16("\u{feff}"), "save it again with the encoding UTF-8"),
        (&utf16(""), "save it again with the encoding UTF-8"),
    ];
    let folder = tempdir().unwrap();
    for (contents, advice) in cases {
        fs::write(folder.path().join("s.toml"), contents).unwrap();
        fails(&mut carom(folder.path(), "run s.toml --seconds 0"), advice);
    }
}

#[test]
fn a_setting_is_taken_as_a_shell_user_types_it_or_shows_what_to_write() {
    let run = |setting: &str| carom(Path::new("."), &format!("run heptagon --seconds 1 --csv - --set {setting}"));
    assert_eq!(succeeds(&mut run("physics.friction=.5")), succeeds(&mut run("physics.friction=0.5")));
    assert_eq!(succeeds(&mut run("physics.gravity=[0,-.5]")), succeeds(&mut run("physics.gravity=[0,-0.5]")));
    for setting in ["scatter.color=RebeccaPurple", "view.palette=[red,teal]", "view.color_by=speed", "view.caption=42"]
    {
        succeeds(&mut run(setting));
    }
    fails(&mut run("floor_restitution=0.5"), "write --set physics.floor_restitution=0.5");
    fails(&mut run("gravity=9.81"), "write --set \"physics.gravity=[0,-9.81]\"");
    fails(&mut run("physics.friction=0,5"), "write --set physics.friction=0.5");
    fails(&mut run("view.palette=sunsett"), "did you mean `sunset`?");
}
