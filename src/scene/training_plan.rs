//! A scene's `drills`: other scenes, to be played in turn.

use super::{
    diagnostic::Diagnostic,
    document::SceneFault,
    format::{Control, EntitySpec},
    loading::Scene,
};

impl Scene {
    /// Loads each of its `drills`. It has none unless it is a training plan.
    pub(crate) fn drills(&self) -> Result<Vec<Self>, Diagnostic> {
        let load = |(index, reference): (usize, &String)| {
            let report =
                |fault: SceneFault| self.documents()[0].report(fault.in_item("drills", index));
            let source = self.source().base(reference);
            let drill = Self::load(&source).map_err(|error| match error.position() {
                Some(_) => error,
                None => report(
                    SceneFault::new(format!("{source}: {}", error.message()))
                        .help("a drill is a path from this file's folder, or \"builtin:NAME\""),
                ),
            })?;
            if !drill.settings.drills.is_empty() {
                Err(report(
                    SceneFault::new("a plan cannot hold another plan")
                        .help("list that plan's drills here"),
                ))
            } else if !drill.has_end() {
                Err(report(
                    SceneFault::new(format!("{source} never ends, so the plan could not go on"))
                        .help("give its machine `balls`, or its pattern `rallies`"),
                ))
            } else {
                Ok(drill)
            }
        };
        self.settings.drills.iter().enumerate().map(load).collect()
    }

    /// Whether it is a match, or has a machine, a pattern or a rally game and all of them finish.
    fn has_end(&self) -> bool {
        self.has_match() || self.feeds().reduce(|all, ends| all && ends).unwrap_or(false)
    }

    /// Whether it is a training plan, or a person plays against a machine, a pattern or a rally game.
    #[cfg(feature = "game")]
    pub(crate) fn is_practice(&self) -> bool {
        let has_person = self.members.iter().any(|member| {
            matches!(&member.spec, EntitySpec::Paddle(it) if matches!(it.control, Some(Control::Player { .. })))
        });
        !self.settings.drills.is_empty() || has_person && self.feeds().next().is_some()
    }

    /// For each machine, pattern and rally game, whether it finishes.
    fn feeds(&self) -> impl Iterator<Item = bool> {
        self.members.iter().filter_map(|member| match &member.spec {
            EntitySpec::Machine(machine) => Some(machine.balls.is_some()),
            EntitySpec::Pattern(pattern) => Some(pattern.rallies.is_some()),
            EntitySpec::Paddle(paddle) => {
                matches!(paddle.control, Some(Control::Partner { lives: Some(_), .. }))
                    .then_some(true)
            }
            _ => None,
        })
    }
}
