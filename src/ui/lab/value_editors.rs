//! A widget for each kind of scalar value. Each returns the new value if the user changed it.

use bevy::prelude::*;
use bevy_egui::egui::{self, DragValue, Slider, SliderClamping};

use crate::{
    practice::{Across, Depth},
    scene::{ColourSpec, NumberRange, RonNode, ZONE_WORDS},
    ui::{layout::ScreenLayout, theme},
};

/// The number of decimals that gives a slider about a thousand steps.
fn decimals(range: NumberRange) -> usize {
    (3.0 - ops::log10(range.slider_range[1] - range.slider_range[0])).ceil().max(0.0) as usize
}

/// The slider covers the usual values, and its box takes any that the format allows.
pub(super) fn slider(ui: &mut egui::Ui, mut value: f32, range: NumberRange) -> Option<f32> {
    let ([low, high], unit) = (range.slider_range, range.unit.replace(" degrees", "°"));
    let slider = Slider::new(&mut value, low..=high).clamping(SliderClamping::Never);
    let slid = ui.add(slider.show_value(false).max_decimals(decimals(range))).changed();
    let typed = ui.add(drag(&mut value, range).suffix(unit)).changed();
    (slid || typed).then_some(value)
}

fn drag(value: &mut f32, range: NumberRange) -> DragValue<'_> {
    DragValue::new(value)
        .range(range.limits[0]..=range.limits[1])
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .speed((range.slider_range[1] - range.slider_range[0]) / 600.0)
        .custom_formatter(move |value, _| {
            // Short and tiny values are shown exactly, and others to the slider's precision.
            let plain = (value as f32).to_string();
            if plain.len() <= 6 || value.abs() < 1e-3 {
                plain
            } else {
                format!("{value:.0$}", decimals(range))
            }
        })
}

/// A row of two or three numbers.
pub(super) fn vector(ui: &mut egui::Ui, node: &RonNode, range: NumberRange) -> Option<RonNode> {
    let mut parts: Vec<f32> = node.values().filter_map(RonNode::read).collect();
    let mut changed = false;
    for part in &mut parts {
        changed |= ui.add(drag(part, range)).on_hover_text(range.unit.trim()).changed();
    }
    changed.then(|| RonNode::tuple(parts.into_iter().map(RonNode::number)))
}

pub(super) fn count(ui: &mut egui::Ui, node: &RonNode, [min, max]: [f64; 2]) -> Option<RonNode> {
    let mut value: u64 = node.read()?;
    let widget = DragValue::new(&mut value).range(min..=max).speed(0.1).update_while_editing(false);
    ui.add(widget).changed().then(|| RonNode::word(value))
}

pub(super) fn text(ui: &mut egui::Ui, node: &RonNode) -> Option<RonNode> {
    text_box(ui, &node.read::<String>()?).map(|text| RonNode::text(&text))
}

/// A game's components, as RON.
pub(super) fn components(ui: &mut egui::Ui, node: &RonNode) -> Option<RonNode> {
    text_box(ui, node.name()).map(RonNode::word)
}

/// A text box that returns its text only on losing focus, since a half-typed name or path would be
/// refused.
fn text_box(ui: &mut egui::Ui, old: &str) -> Option<String> {
    let id = ui.id().with("text");
    let mut text = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| old.to_owned());
    let layout = ScreenLayout::of(ui.ctx());
    // It leaves room for the button that removes the field.
    let width = ui.available_width() - layout.target(22.0) - 8.0;
    let editor = match old.contains('\n') {
        true => egui::TextEdit::multiline(&mut text),
        false => egui::TextEdit::singleline(&mut text),
    };
    let response = ui.add(
        editor
            .desired_width(width)
            .min_size(egui::vec2(0.0, layout.target(0.0)))
            .vertical_align(egui::Align::Center),
    );
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    (response.lost_focus() && text != old).then_some(text)
}

pub(super) fn colour(ui: &mut egui::Ui, node: &RonNode) -> Option<RonNode> {
    let mut parts = node.read::<ColourSpec>()?.0.to_srgba().to_u8_array();
    let picked = ui.color_edit_button_srgba_unmultiplied(&mut parts).changed();
    let hex = || RonNode::text(&Srgba::from_u8_array(parts).to_hex().to_lowercase());
    text(ui, node).or_else(|| picked.then(hex))
}

/// A landing spot, as a named zone or as coordinates.
pub(super) fn spot(ui: &mut egui::Ui, node: &RonNode) -> Option<RonNode> {
    let across = node.values().find(|word| word.read::<Across>().is_some());
    let depth = node.values().find(|word| word.read::<Depth>().is_some());
    let (Some(across), Some(depth)) = (across, depth) else {
        let zone = || RonNode::tuple(["Middle", "Long"].map(RonNode::word));
        return vector(ui, node, NumberRange::ON_TABLE)
            .or(ui.small_button(theme::dim("zone")).clicked().then(zone));
    };
    let mut words = [across.name(), depth.name()];
    let mut point = None;
    for (word, options) in words.iter_mut().zip(ZONE_WORDS) {
        egui::ComboBox::from_id_salt(options).selected_text(*word).width(60.0).show_ui(ui, |ui| {
            options.iter().for_each(|option| drop(ui.selectable_value(word, option, *option)));
            if ui.selectable_label(false, theme::dim("a point")).clicked() {
                point = Some(RonNode::tuple([0.0, -1.0].map(RonNode::number)));
            }
        });
    }
    point.or_else(|| {
        (words != [across.name(), depth.name()]).then(|| RonNode::tuple(words.map(RonNode::word)))
    })
}
