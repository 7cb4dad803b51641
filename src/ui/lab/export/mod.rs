//! The dialog that exports a film, plot or tables of the scene or of the last rally.

mod job;

use std::sync::atomic::Ordering;

use bevy::{prelude::*, render::renderer::RenderDevice};
use bevy_egui::{EguiContexts, egui};

use self::job::{ExportJob, ExportKind, ExportOptions};
use crate::{
    film::{FilmSettings, Format},
    platform::VideoEncoder,
    rendering::View,
    scene::{Draft, SceneStatus},
    table_tennis::Player,
    ui::{
        Captions,
        scene_painter::SceneCamera,
        screen::{Dialog, Screen},
        theme, widgets,
    },
};

const SIZES: [(UVec2, &str); 4] = [
    (uvec2(640, 360), "640 × 360"),
    (uvec2(1280, 720), "1280 × 720"),
    (uvec2(1920, 1080), "1920 × 1080"),
    (uvec2(720, 1280), "Upright"),
];

/// In characters.
const MAX_CAPTION_LENGTH: usize = 200;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, job::finish.run_if(resource_exists::<ExportJob>));
}

pub(super) fn show(
    mut contexts: EguiContexts,
    (camera, view): (SceneCamera, Res<View>),
    (status, draft): (Res<SceneStatus>, Option<Res<Draft>>),
    (job, renderer): (Option<Res<ExportJob>>, Option<Res<RenderDevice>>),
    players: Query<(), With<Player>>,
    mut screen: ResMut<Screen>,
    mut options: Local<Option<ExportOptions>>,
    mut commands: Commands,
) -> Result {
    let context = contexts.ctx_mut()?;
    if let Some(percent) = job.as_ref().map(|job| job.percent.load(Ordering::Relaxed)) {
        let progress = if percent > 0 { format!("{percent}%") } else { String::new() };
        let area = theme::area("export", egui::Align2::CENTER_TOP, 80.0);
        theme::hud_box(context, area, |ui| drop(ui.label(format!("Exporting… {progress}"))));
    }
    if screen.dialog != Some(Dialog::Export) {
        *options = None;
        return Ok(());
    }
    let options = options.get_or_insert_with(|| ExportOptions {
        last_rally: !players.is_empty(),
        seconds: status.scene.as_ref().and_then(|scene| scene.repeat()).unwrap_or(3.0),
        film: FilmSettings {
            size: SIZES[0].0,
            quality: None,
            view: View::Player,
            speed: 1.0,
            ball_scale: 1.0,
            captions: Captions { labels: true, ..default() },
        },
        slows_at_contacts: false,
        camera: (*view != View::Player).then(|| camera.to_node()),
    });
    widgets::dialog(context, "Export", 520.0, |ui| {
        if draft.is_some() {
            let spans = [(false, "The scene from its start"), (true, "The last rally")];
            widgets::choose(ui, &mut options.last_rally, &spans);
            let length = egui::Slider::new(&mut options.seconds, 0.5..=60.0)
                .logarithmic(true)
                .max_decimals(1);
            ui.add_enabled(!options.last_rally, length.suffix(" s").text("long"));
        }
        if renderer.is_some() {
            widgets::form(ui, "film", |ui| film_options(ui, options));
        }
        let kinds = [
            (ExportKind::Film(Format::Gif), "GIF", "a film that loops"),
            (ExportKind::Film(Format::Mp4), "MP4", "a video, through ffmpeg"),
            (ExportKind::Plot, "Plot", "SVG, from the side and from above"),
            (ExportKind::Tables, "Tables", "CSV of states, events and forces"),
        ];
        let is_offered = |(kind, ..): &(ExportKind, _, _)| match kind {
            ExportKind::Film(format) => {
                renderer.is_some() && (*format == Format::Gif || VideoEncoder::IS_POSSIBLE)
            }
            _ => true,
        };
        for (kind, name, detail) in kinds.into_iter().filter(is_offered) {
            if ui.add_enabled_ui(job.is_none(), |ui| widgets::wide_button(ui, name, detail)).inner {
                let options = options.clone();
                commands.queue(move |world: &mut World| job::start(world, kind, &options));
                screen.dialog = None;
            }
        }
        if widgets::keyed_button(ui, "Back", "Esc") {
            screen.dialog = None;
        }
    });
    Ok(())
}

fn film_options(ui: &mut egui::Ui, options: &mut ExportOptions) {
    let film = &mut options.film;
    ui.label("View");
    let own = if options.last_rally { "Player's" } else { "This one" };
    widgets::choose(
        ui,
        &mut film.view,
        &[(View::Player, own), (View::Side, "Side"), (View::Overhead, "Overhead")],
    );
    ui.end_row();
    ui.label("Size");
    widgets::choose(ui, &mut film.size, &SIZES);
    ui.end_row();
    ui.label("Speed");
    widgets::choose(ui, &mut film.speed, &[(1.0, "Full"), (0.5, "Half"), (0.25, "Quarter")]);
    ui.end_row();
    ui.label("Ball");
    widgets::choose(ui, &mut film.ball_scale, &[(1.0, "Usual"), (2.0, "Large"), (3.0, "Larger")]);
    ui.end_row();
    ui.label("Explain");
    widgets::row(ui, |ui| {
        ui.toggle_value(&mut film.captions.spin, "Spin in words");
        ui.toggle_value(&mut film.captions.forces, "Forces");
        ui.toggle_value(&mut options.slows_at_contacts, "Slow at contact");
    });
    ui.end_row();
    ui.label("Caption");
    widgets::text_field(ui, &mut film.captions.text, "None", MAX_CAPTION_LENGTH);
    ui.end_row();
}
