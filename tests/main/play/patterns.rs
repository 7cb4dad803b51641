//! Rally patterns, serve practice, and spin on arrival.

use bevy::prelude::*;
use sidespin::{
    practice::{Drill, Machine},
    prelude::*,
    scene::BuiltinScene,
    striking::{Incoming, Progress, Swing},
    table_tennis::{Player, ServeReport},
};

use super::harness::{Harness, Nobody, Script, Tracker, builtin, feeding, fraction, mean};

/// Serves with backspin or topspin, meets each ball at the top of its bounce, and attacks backspin
/// unless it pushes.
struct Pupil {
    serves_backspin: bool,
    pushes: bool,
}

const LOOPER: Pupil = Pupil { serves_backspin: false, pushes: false };

impl Script for Pupil {
    fn act(&mut self, world: &mut World) {
        let (clock, court) = (*world.resource::<Clock>(), *world.resource::<Court>());
        let mut players =
            world.query_filtered::<(&Arm, &Incoming, &Swing, &mut Intent), With<Player>>();
        let (arm, incoming, swing, mut intent) = players.single_mut(world).unwrap();
        let apex = incoming
            .chances(&clock)
            .map(|(_, ball)| *ball)
            .max_by(|a, b| a.position.y.total_cmp(&b.position.y));
        let coming = apex.filter(|ball| ball.velocity.xz().length() > 0.1);
        if incoming.landing(&clock).is_some() || coming.is_none() {
            intent.hand = coming.map(|ball| court.seen_from(arm.end, ball.position).xz());
        }
        let has_backspin = coming.is_some_and(|ball| Spin::of(&ball).top < 8.0);
        let backspin =
            if coming.is_some() { has_backspin && self.pushes } else { self.serves_backspin };
        let lets_go = has_backspin
            && !self.pushes
            && swing.seconds_to_contact(&clock).is_some_and(|it| it < 0.1);
        (intent.topspin, intent.backspin) = ((!backspin && !lets_go).into(), backspin.into());
        intent.trim = if coming.is_none() && self.serves_backspin { -0.8 } else { 0.0 };
        (intent.toss, intent.aim) = (true, Some(0.0));
    }
}

fn finish<S: Script>(scene: &str, script: S) -> Harness<S> {
    let mut harness = Harness::new(scene, script);
    harness.run_until(900.0, |harness| harness.only::<Drill>().finished);
    harness
}

fn with_partner(partner: &str, pattern: &str) -> String {
    format!(
        r#"(base: "builtin:hall", entities: [Paddle(end: Far, {partner} control: Partner()), Pattern({pattern})])"#
    )
}

#[test]
fn a_script_completes_every_built_in_pattern() {
    let patterns: Vec<_> =
        BuiltinScene::all().into_iter().filter(|it| it.text.contains("Pattern(")).collect();
    assert_eq!(patterns.len(), 5);
    for BuiltinScene { name, .. } in patterns {
        let pupil = Pupil {
            serves_backspin: matches!(name, "third-ball" | "serve-practice"),
            pushes: name == "long-pips",
        };
        let mut harness = finish(&builtin(name, 1), pupil);
        let drill = harness.only::<Drill>();
        let played: Vec<_> = drill.shots.iter().filter(|tally| tally.balls() > 0).collect();
        let spins: Vec<_> = harness
            .all(Progress::Landed(End::Near))
            .take(6)
            .map(|it| Spin::of(&it).top.round())
            .collect();
        println!("{name}: score {}, spins on arrival {spins:?}, {played:?}", drill.score);
        assert!(fraction(name, drill.total().landed, drill.total().balls()) > 0.85);
        assert!(played.last().unwrap().landed >= 6, "{name} seldom reaches its last stroke");
    }
}

#[test]
fn the_partner_plays_each_stroke_s_place_and_spin_and_chooses_by_weight() {
    let scene = with_partner("", "rallies: 40, strokes: [
        Partner(shots: [(to: (Middle, Short), spin: (back: 40, side: 20))]),
        Pupil(),
        Partner(shots: [(to: (Forehand, Long), spin: (top: 50, side: -15), weight: 3), (to: (Backhand, Long), spin: (back: 25))]),
        Pupil(),
    ]");
    let mut harness = finish(&scene, Pupil { serves_backspin: false, pushes: true });
    let steps = |progress, strokes| -> Vec<_> {
        harness
            .history()
            .iter()
            .filter(|it| it.progress == progress && it.play.strokes() == strokes)
            .map(|it| it.after)
            .collect()
    };
    let spin_error = |balls: &[Motion], top: f32, side: f32| {
        mean(balls.iter().map(Spin::of).map(|spin| vec2(spin.top - top, spin.side - side).length()))
    };
    let (serves, thirds) =
        (steps(Progress::Struck(End::Far), 1), steps(Progress::Struck(End::Far), 3));
    let (loops, pushes): (Vec<_>, Vec<_>) =
        thirds.iter().partition(|ball| Spin::of(ball).top > 10.0);
    let errors = [
        spin_error(&serves, -40.0, 20.0),
        spin_error(&loops, 50.0, -15.0),
        spin_error(&pushes, -25.0, 0.0),
    ];
    let landings = steps(Progress::Landed(End::Near), 3);
    let zone = |ball: &Motion| vec2(0.3965_f32.copysign(Spin::of(ball).top - 25.0), 1.096);
    let miss = mean(landings.iter().map(|ball| ball.position.xz().distance(zone(ball))));
    println!(
        "spin errors {errors:?} rev/s, {miss} m from the spot, {} of {}",
        loops.len(),
        thirds.len()
    );
    assert!(errors.iter().all(|error| *error < 6.0) && miss < 0.15);
    assert!(steps(Progress::Landed(End::Near), 1).iter().all(|serve| serve.position.z < 0.75));
    assert!((0.6..0.9).contains(&fraction("loops", loops.len() as u32, thirds.len() as u32)));
    assert!(
        harness.history().iter().all(|step| step.play.strokes() <= 4),
        "it stops after the last stroke"
    );
    assert!(harness.only::<Drill>().shots[3].landed >= 30);
}

#[test]
fn long_pips_return_topspin_as_backspin_and_inverted_rubber_does_not() {
    let returned = |rubber: &str| {
        let scene = format!(
            r#"(base: "builtin:hall", entities: [Paddle(end: Far, rubber: {rubber}, control: Partner())])"#
        );
        let mut harness = Harness::new(&scene, LOOPER);
        harness.run(30.0);
        let replies = harness
            .history()
            .iter()
            .filter(|it| it.progress == Progress::Struck(End::Far) && it.play.strokes() > 1);
        mean(replies.map(|step| Spin::of(&step.after).top))
    };
    let [pips, inverted] = ["LongPips", "Inverted"].map(returned);
    println!("long pips {pips}, inverted {inverted} rev/s");
    assert!(pips < -12.0 && inverted > 12.0);
}

#[test]
fn a_free_ending_goes_on_past_the_pattern_and_a_repeat_plays_its_strokes_again() {
    let strokes = "rallies: 3, strokes: [Pupil(), Partner(shots: [(to: (Middle, Long))]), Pupil()]";
    let longest = |more: &str| {
        let harness = finish(&with_partner("", &format!("{strokes}, {more}")), LOOPER);
        harness.history().iter().map(|step| step.play.strokes()).max().unwrap()
    };
    assert_eq!((longest(""), longest("repeat: (from: 2, times: 3)")), (3, 7));
    assert!(longest("free_ending: (level: 4)") > 3);
}

#[test]
fn a_serve_waits_to_be_asked_for_and_its_report_is_what_the_ball_then_does() {
    let mut idle = Harness::new(&builtin("serve-practice", 1), Nobody);
    idle.run(5.0);
    assert!(idle.history().is_empty());
    for serves_backspin in [true, false] {
        let mut harness =
            Harness::new(&builtin("serve-practice", 1), Pupil { serves_backspin, pushes: false });
        let mut balls = harness.world().query_filtered::<&Transform, With<Ball>>();
        let mut over_net = Vec3::INFINITY;
        harness.run_until(5.0, |harness| {
            let ball =
                balls.iter(harness.world()).next().map_or(Vec3::INFINITY, |it| it.translation);
            over_net = if ball.z.abs() < over_net.z.abs() { ball } else { over_net };
            harness.all(Progress::Landed(End::Far)).count() == 1
        });
        harness.run(0.9);
        let report = harness.only::<ServeReport>();
        let on_table = |contact: &&Contact| contact.point.z < 0.0 && contact.point.y > 0.7;
        let bounces: Vec<_> =
            crate::support::contacts(&harness.simulation).iter().filter(on_table).collect();
        assert!(
            (report.length + bounces[0].point.z).abs() < 1e-3
                && report.spin == Spin::of(&bounces[0].after)
        );
        assert!((report.clearance - (over_net.y - 0.76 - 0.1525 - 0.02)).abs() < 0.005);
        assert_eq!(
            (report.second_bounce.is_some(), bounces.len() > 1),
            (serves_backspin, serves_backspin)
        );
        assert!(
            report.second_bounce.is_none_or(|depth| (depth + bounces[1].point.z).abs() < 0.005)
        );
    }
}

#[test]
fn a_computer_plays_on_against_a_machine_s_ball_and_the_feed_waits() {
    let scene = r#"(base: "builtin:hall", entities: [
        Machine(balls: 3, interval: 1, shots: [(to: (Middle, Long))]), Paddle(end: Far, control: Opponent(level: 4)),
    ])"#;
    let mut harness = finish(scene, LOOPER);
    assert!(harness.all(Progress::Struck(End::Far)).count() >= 3);
    assert_eq!(
        harness.only::<Drill>().total().landed,
        3,
        "only the first return of each ball counts"
    );
    assert_eq!(harness.history().chunk_by(|a, b| a.ball == b.ball).count(), 3);
}

#[test]
fn a_shot_arrives_with_the_spin_that_it_gives_for_its_arrival() {
    for (shot, top, side) in [
        ("serve: true, to: (Backhand, Short), arrival_spin: (back: 20)", -20.0, 0.0),
        ("serve: true, to: (Forehand, Long), arrival_spin: (top: 30, side: -25)", 30.0, -25.0),
        ("serve: true, to: (Middle, Short), arrival_spin: (back: 12, side: 30)", -12.0, 30.0),
        ("serve: true, to: (Middle, Short), arrival_spin: ()", 0.0, 0.0),
        ("to: (Middle, Long), arrival_spin: (back: 25)", -25.0, 0.0),
    ] {
        let mut harness = Harness::new(&feeding("", shot), Tracker(|_: &mut Intent, _| {}));
        harness.run(3.0);
        let spin = Spin::of(&harness.all(Progress::Landed(End::Near)).next().unwrap());
        assert!(vec2(spin.top - top, spin.side - side).length() < 1.0, "{shot}: {spin:?}");
    }
}

#[test]
fn every_built_in_shot_that_is_fed_with_backspin_arrives_with_it() {
    for BuiltinScene { name, .. } in
        BuiltinScene::all().into_iter().filter(|it| it.text.contains("Machine("))
    {
        let mut harness = Harness::new(&builtin(name, 1), Nobody);
        let machine = harness.only::<Machine>();
        for shot in machine.shots.iter().filter(|shot| shot.spin.top < -5.0) {
            let mut harness = Harness::new(&builtin(name, 1), Nobody);
            let world = harness.world();
            world.query::<&mut Machine>().single_mut(world).unwrap().shots = vec![shot.clone()];
            harness.run_until(8.0, |harness| harness.all(Progress::Landed(End::Near)).count() == 1);
            let spin = Spin::of(&harness.all(Progress::Landed(End::Near)).next().unwrap());
            assert!(spin.top < -4.0, "{name}: \"{}\" arrives with {spin:?}", shot.label());
        }
    }
}
