//! The lab, driven by keyboard and pointer.

use std::fs;

use super::desktop::{Desktop, wait_for};

#[test]
#[ignore = "needs Xvfb"]
fn a_box_is_picked_copied_and_saved_with_the_files_comment() {
    let mut desktop = Desktop::new();
    let folder = desktop.folder().to_owned();
    let scene = r##"(camera: (position: (0, 1, 4), look_at: (0, 0, 0)),
        // Mine.
        entities: [Box(name: "crate", colour: "#00ff00")])"##;
    fs::write(folder.join("scene.ron"), scene).unwrap();
    let saved = || fs::read_to_string(folder.join("scene.ron")).unwrap();
    desktop.play(&["scene.ron"]);
    wait_for("the box", || desktop.share(|[red, green, _]| green > 90 && red < 40) > 0.02);
    desktop.xdotool(&["search", "--name", "Sidespin", "windowfocus", "--sync", "key", "Tab"]);

    let accent = || desktop.share(|[red, green, blue]| red > 200 && green > 140 && blue < 100);
    wait_for("the lab", || accent() > 0.0);
    desktop.xdotool(&["mousemove", "640", "360", "sleep", "1", "click", "1"]);
    wait_for("the box's outline", || accent() > 5e-4);
    // With no delay, Ctrl is up again before the frame ends.
    for chord in ["ctrl+d", "ctrl+s"] {
        desktop.xdotool(&["sleep", "1", "key", "--delay", "0", chord]);
    }
    wait_for("the file", || saved().contains("crate 2"));
    assert!(saved().contains("    // Mine.\n    entities: [\n"), "{}", saved());

    desktop.xdotool(&["key", "F12"]);
    wait_for("the screenshot", || folder.join("sidespin.png").exists());
    assert_eq!(image::image_dimensions(folder.join("sidespin.png")).unwrap(), (1280, 720));
}

#[test]
#[ignore = "needs Xvfb"]
fn edits_are_recovered_after_a_crash_and_saved_with_no_system_dialog() {
    let mut desktop = Desktop::new();
    let folder = desktop.folder().to_owned();
    let shows_box =
        |desktop: &Desktop| desktop.share(|[red, green, _]| green > 90 && red < 40) > 0.005;
    let scene =
        r##"(entities: [Box(colour: "#00ff00"), Ball(name: "mine", position: (0, 2, 0))])"##;
    fs::write(folder.join("scene.ron"), scene).unwrap();
    desktop.play(&["scene.ron"]);
    wait_for("the box", || shows_box(&desktop));
    desktop.press_until(&["Tab"], || true);
    let copies = || fs::read_dir(folder.join("sidespin/recovery")).into_iter().flatten().flatten();
    desktop.press_until(&["ctrl+d"], || {
        copies().any(|copy| copy.path().extension() == Some("ron".as_ref()))
    });
    desktop.kill_game();

    // This scene is empty, so the box can only come from the recovery copy.
    fs::write(folder.join("scene.ron"), "()").unwrap();
    desktop.play(&["scene.ron"]);
    desktop.press_until(&["Return"], || shows_box(&desktop));
    desktop.press_until(&["Tab"], || true);
    desktop.press_until(&["ctrl+shift+s", "x", "Return"], || folder.join("x.ron").exists());
    assert!(fs::read_to_string(folder.join("x.ron")).unwrap().contains("mine 2"));
}
