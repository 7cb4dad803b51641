//! Each person's progress, as `career.ron` stores it.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use bevy::prelude::*;
use rand::{TryRng, rngs::SysRng};
use serde::{Deserialize, Serialize};

use super::{
    events::{CareerEvent, Reward},
    rating,
    tournament::Tournament,
};
use crate::{scene::Venue, settings::Stored, table_tennis::Rubber};

/// In characters.
pub(crate) const MAX_NAME_LENGTH: usize = 20;

const MAX_PROFILES: usize = 50;

#[derive(Resource, Serialize, Deserialize, Debug, Clone, PartialEq)]
#[serde(deny_unknown_fields)]
pub(crate) struct Profiles {
    version: u32,
    /// The index of the one that is playing.
    current: usize,
    profiles: Vec<Profile>,
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Profile {
    /// Names its other files, and stays when it is renamed.
    pub id: u32,
    pub name: String,
    pub rating: i32,
    /// The forehand's and the backhand's, in career matches.
    pub rubbers: [Rubber; 2],
    /// The scenes of the lessons that have been passed.
    pub lessons: BTreeSet<String>,
    /// The highest score, by the name of a built-in scene.
    pub bests: BTreeMap<String, u32>,
    /// The best place, by the name of an event.
    pub places: BTreeMap<String, u32>,
    /// The latest entry, by the name of an event.
    pub tournaments: BTreeMap<String, Tournament>,
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            id: 0,
            name: "Player".into(),
            rating: rating::INITIAL,
            rubbers: default(),
            lessons: default(),
            bests: default(),
            places: default(),
            tournaments: default(),
        }
    }
}

impl Profile {
    pub fn has_qualified(&self, event: &CareerEvent) -> bool {
        self.places.get(&event.name).is_some_and(|place| *place <= event.qualifying_place)
    }

    /// How many events can be entered, counted from the first.
    pub fn open_events(&self) -> usize {
        let events = CareerEvent::all();
        events.iter().position(|event| !self.has_qualified(event)).map_or(events.len(), |at| at + 1)
    }

    fn has_earned(&self, reward: Reward) -> bool {
        CareerEvent::all().iter().any(|it| it.rewards.contains(&reward) && self.has_qualified(it))
    }

    pub fn earned_rubbers(&self) -> impl Iterator<Item = Rubber> {
        let is_earned =
            |it: &Rubber| *it == Rubber::default() || self.has_earned(Reward::Rubber(*it));
        Rubber::ALL.into_iter().filter(is_earned)
    }

    pub fn earned_venues(&self) -> impl Iterator<Item = Venue> {
        let is_earned = |it: &Venue| *it == Venue::default() || self.has_earned(Reward::Venue(*it));
        [Venue::Hall, Venue::Garage, Venue::Club, Venue::Arena].into_iter().filter(is_earned)
    }
}

impl Default for Profiles {
    fn default() -> Self {
        Self { version: Self::VERSION, current: 0, profiles: vec![Profile::default()] }
    }
}

impl Profiles {
    /// Whether nothing has been done yet.
    pub fn is_new(&self) -> bool {
        *self == Self::default()
    }

    pub fn all(&self) -> &[Profile] {
        &self.profiles
    }

    pub fn current_index(&self) -> usize {
        self.current
    }

    pub fn current(&self) -> &Profile {
        &self.profiles[self.current]
    }

    pub fn current_mut(&mut self) -> &mut Profile {
        &mut self.profiles[self.current]
    }

    pub fn select(&mut self, index: usize) {
        self.current = index.min(self.profiles.len() - 1);
    }

    /// Adds a profile and selects it. With no `name`, it is numbered.
    pub fn add(&mut self, name: &str) -> Result<(), String> {
        if self.profiles.len() >= MAX_PROFILES {
            return Err(format!("There can be at most {MAX_PROFILES} profiles."));
        }
        let mut numbered = (2..).map(|number| format!("Player {number}"));
        let name = match name.trim() {
            "" => numbered.find_map(|name| self.checked(&name, None).ok()).unwrap_or_default(),
            name => self.checked(name, None)?,
        };
        self.profiles.push(Profile { id: self.free_id(), name, ..default() });
        self.select(usize::MAX);
        Ok(())
    }

    pub fn rename_current(&mut self, name: &str) -> Result<(), String> {
        self.current_mut().name = self.checked(name.trim(), Some(self.current))?;
        Ok(())
    }

    /// Removes the current profile. The only one is replaced by a new one.
    pub fn delete_current(&mut self) {
        let id = self.free_id();
        self.profiles.remove(self.current);
        if self.profiles.is_empty() {
            self.profiles.push(Profile { id, name: "Player 1".into(), ..default() });
        }
        self.current = 0;
    }

    /// It is random, since the progress of a career that has been set aside stays under its own ids.
    fn free_id(&self) -> u32 {
        self.free_id_from(SysRng.try_next_u32().unwrap_or_default() / 2)
    }

    fn free_id_from(&self, start: u32) -> u32 {
        (start..).find(|id| self.profiles.iter().all(|it| it.id != *id)).unwrap_or_default()
    }

    /// `name`, if it is fit for the profile at `index`, or for a new one.
    fn checked(&self, name: &str, index: Option<usize>) -> Result<String, String> {
        let mut names = self.profiles.iter().map(|profile| profile.name.to_lowercase());
        if name.is_empty()
            || name.chars().count() > MAX_NAME_LENGTH
            || name.contains(char::is_control)
        {
            Err(format!("A name has 1 to {MAX_NAME_LENGTH} characters, on one line."))
        } else if names
            .position(|other| other == name.to_lowercase())
            .is_some_and(|at| Some(at) != index)
        {
            Err(format!("There is already a profile called {name}."))
        } else {
            Ok(name.to_owned())
        }
    }
}

impl Stored for Profiles {
    const CONTENTS: &str = "Careers";
    const FALLBACK: &str = "a new career begins";
    const VERSION: u32 = 1;
    /// They change only after a game, a drill or a choice, so each change is written at once.
    const SAVE_INTERVAL: Duration = Duration::ZERO;

    fn migrate(mut self) -> Result<Self, String> {
        if self.current >= self.profiles.len() {
            return Err("`current` is not one of the profiles".into());
        }
        for (name, tournament) in self.profiles.iter().flat_map(|profile| &profile.tournaments) {
            if !CareerEvent::named(name).is_some_and(|event| tournament.fits(event)) {
                return Err(format!("the draw of {name:?} is not one of that event"));
            }
        }
        // A profile that was stored with no id has the default.
        for index in 1..self.profiles.len() {
            if self.profiles[..index].iter().any(|other| other.id == self.profiles[index].id) {
                self.profiles[index].id = self.free_id_from(0);
            }
        }
        Ok(self)
    }
}
