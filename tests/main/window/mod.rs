//! The real window under Xvfb, with the real pointer. `scripts/test` runs these.

pub mod desktop;
mod film;
mod lab;
mod real_shot;
mod rewind;

use std::{fs, process::Command};

use desktop::{Desktop, wait_for};

/// Returns in the event log that landed on the far half.
fn returns_landed(log: &str) -> usize {
    let rows: Vec<Vec<_>> = log
        .lines()
        .map(|line| line.split(',').collect())
        .filter(|row: &Vec<_>| row.len() == 20)
        .collect();
    let lands = |(index, hit): &(usize, &Vec<&str>)| {
        let next = rows[index + 1..].iter().find(|row| row[1] == hit[1]);
        hit[3] == "player"
            && next.is_some_and(|row| row[3] == "table" && row[6].parse::<f32>().unwrap() < 0.0)
    };
    rows.iter().enumerate().filter(lands).count()
}

#[test]
#[ignore = "needs Xvfb"]
fn a_resting_pointer_with_the_left_button_held_returns_the_warm_up() {
    let mut desktop = Desktop::new();
    desktop.play(&[]);
    desktop.xdotool(&["mousemove", "640", "440", "mousedown", "1"]);
    wait_for("three returns on the far half", || returns_landed(&desktop.events()) >= 3);
    assert!(
        desktop.share(|[red, green, blue]| blue > 110 && green > 50 && red < 60) > 0.04,
        "no blue table"
    );
    assert!(
        desktop.share(|[red, green, blue]| red > 70 && green < 60 && blue < 60) > 0.2,
        "no red floor"
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn a_save_by_renaming_reloads_and_a_broken_one_keeps_the_last_scene() {
    let mut desktop = Desktop::new();
    let folder = desktop.folder().to_owned();
    let save = |text: &str| {
        fs::write(folder.join("draft"), text).unwrap();
        fs::rename(folder.join("draft"), folder.join("scene.ron")).unwrap();
    };
    let scene = |ball: &str| {
        format!("(repeat: 1, entities: [Table(), Ball(name: {ball:?}, position: (0, 1, 0))])")
    };
    save(&scene("first"));
    desktop.play(&["scene.ron"]);
    wait_for("the first scene", || desktop.events().contains("first"));
    save(&scene("second"));
    wait_for("the second scene", || desktop.events().contains("second"));

    let error_frame = |[red, green, blue]: [u8; 3]| {
        red > 230 && (120..155).contains(&green) && (100..140).contains(&blue)
    };
    assert!(desktop.share(error_frame) < 1e-4);
    save("(entities: [Tabel()])");
    wait_for("the error", || desktop.share(error_frame) > 5e-4);
    let bounces = desktop.events().matches("second").count();
    wait_for("the second scene to go on", || {
        desktop.events().matches("second").count() > bounces + 3
    });
    save(&scene("third"));
    wait_for("the mended scene", || {
        desktop.events().contains("third") && desktop.share(error_frame) < 1e-4
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn no_display_or_no_adapter_gives_advice() {
    let desktop = Desktop::new();
    let refusal = |command: &mut Command, words: &str| {
        let output = command.output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1)
                && message.contains(words)
                && !message.contains("panicked"),
            "{message}"
        );
    };
    refusal(desktop.sidespin().env_remove("DISPLAY"), "no display");
    let drivers = [("VK_DRIVER_FILES", "absent.json"), ("VK_ICD_FILENAMES", "absent.json")];
    refusal(desktop.sidespin().envs(drivers), "no graphics adapter");
}
