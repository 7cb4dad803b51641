//! A scene in the fragment of a URL: `scene=NAME` for a built-in one, or `v1=DATA` for any other.
//!
//! `DATA` is the scene's text in UTF-8, compressed with zlib and written in base64url. zlib's checksum
//! finds a link that a messenger has cut short. Links come from strangers, so they are limited in
//! size and may name no file.

use std::io::{Read, Write};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use flate2::{Compression, bufread::ZlibDecoder, write::ZlibEncoder};
use thiserror::Error;

use super::{
    builtin::BuiltinScene, format::EntitySpec, limits::SizeTotals, source::SceneSource, syntax,
};

const VERSION: u32 = 1;

/// The longest fragment, in characters. Browsers take longer addresses than this, and most messengers
/// do not.
const MAX_LENGTH: usize = 32_000;

/// The longest text of a scene in a link.
const MAX_TEXT_BYTES: usize = 256 << 10;

#[derive(Error, Debug, PartialEq)]
pub(crate) enum LinkError {
    #[error("it passes the limit of 32,000 characters, or of 256 KiB of text")]
    TooLarge,
    #[error("it is cut short or damaged")]
    Damaged,
    #[error("it is from a newer Sidespin")]
    Newer,
    #[error("it names no built-in scene")]
    NoSuchScene,
    #[error("the scene needs a model, a base or a drill from a file, and a link cannot carry one")]
    NeedsFile,
    #[error("its scene has an error: {0}")]
    Scene(String),
}

/// The fragment, without its `#`, that opens `source`.
pub(crate) fn encode(source: &SceneSource) -> Result<String, LinkError> {
    let text = match source {
        SceneSource::Builtin(name) => return Ok(format!("scene={name}")),
        SceneSource::Text(text) => text,
        SceneSource::File(_) => return Err(LinkError::NeedsFile),
    };
    check_text(text)?;
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::best());
    let packed = encoder.write_all(text.as_bytes()).and_then(|()| encoder.finish());
    let data = BASE64_URL_SAFE_NO_PAD.encode(packed.map_err(|_| LinkError::TooLarge)?);
    Some(format!("v{VERSION}={data}"))
        .filter(|link| link.len() <= MAX_LENGTH)
        .ok_or(LinkError::TooLarge)
}

/// The scene that `fragment` stands for. Loading it reads no file.
pub(crate) fn decode(fragment: &str) -> Result<SceneSource, LinkError> {
    if fragment.len() > MAX_LENGTH {
        return Err(LinkError::TooLarge);
    }
    let (key, value) = fragment.split_once('=').ok_or(LinkError::Damaged)?;
    if key == "scene" {
        let scene = BuiltinScene::named(&value.to_lowercase()).ok_or(LinkError::NoSuchScene)?;
        return Ok(SceneSource::Builtin(scene.name.into()));
    }
    match key.strip_prefix('v').and_then(|version| version.parse().ok()) {
        Some(VERSION) => {}
        Some(version) if version > VERSION => return Err(LinkError::Newer),
        _ => return Err(LinkError::Damaged),
    }
    let packed = BASE64_URL_SAFE_NO_PAD.decode(value).map_err(|_| LinkError::Damaged)?;
    let mut bytes = Vec::new();
    let mut unpacked = ZlibDecoder::new(&packed[..]).take(MAX_TEXT_BYTES as u64 + 1);
    unpacked.read_to_end(&mut bytes).map_err(|_| LinkError::Damaged)?;
    if bytes.len() > MAX_TEXT_BYTES {
        return Err(LinkError::TooLarge);
    }
    let text = String::from_utf8(bytes).map_err(|_| LinkError::Damaged)?;
    check_text(&text).map(|()| SceneSource::Text(text))
}

/// Refuses a text that is too long, is not a scene, or names a file.
fn check_text(text: &str) -> Result<(), LinkError> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(LinkError::TooLarge);
    }
    let file = syntax::parse("link", text, &mut SizeTotals::default())
        .map_err(|error| LinkError::Scene(error.message().to_owned()))?;
    let own = SceneSource::Text(String::new());
    let scenes = file.base.iter().chain(&file.drills).map(|reference| own.base(reference));
    let models = file.entities.iter().flat_map(|spec: &EntitySpec| spec.model_sources(&own));
    match scenes.chain(models).all(|source| matches!(source, SceneSource::Builtin(_))) {
        true => Ok(()),
        false => Err(LinkError::NeedsFile),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::scene::Scene;

    /// A link with none of the checks that `encode` makes.
    fn forged(bytes: &[u8]) -> String {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(bytes).unwrap();
        format!("v1={}", BASE64_URL_SAFE_NO_PAD.encode(encoder.finish().unwrap()))
    }

    #[test]
    fn every_built_in_scene_survives_a_link_by_name_and_by_text() {
        for scene in BuiltinScene::all() {
            for source in
                [SceneSource::Builtin(scene.name.into()), SceneSource::Text(scene.text.into())]
            {
                assert_eq!(decode(&encode(&source).unwrap()), Ok(source));
            }
        }
        assert_eq!(decode("scene=Topspin"), Ok(SceneSource::Builtin("topspin".into())));
    }

    #[test]
    fn a_link_of_version_1_opens() {
        let link = include_str!("../../tests/fixtures/link-v1.txt").trim();
        let scene = Scene::load(&decode(link).unwrap()).unwrap();
        assert_eq!(scene.title(), "Café <b>drill</b>");
    }

    #[test]
    fn a_link_names_no_file() {
        for text in [
            r#"(base: "Cargo.toml")"#,
            r#"(base: "/sidespin/settings.ron")"#,
            r#"(entities: [Jelly(model: "assets/models/duck.glb", position: (0, 1, 0))])"#,
            r#"(entities: [Mesh(model: "http://127.0.0.1/duck.glb")])"#,
            r#"(entities: [Compound(parts: [Mesh(model: "assets/models/cup.glb")])])"#,
        ] {
            assert_eq!(decode(&forged(text.as_bytes())), Err(LinkError::NeedsFile), "{text}");
            assert_eq!(encode(&SceneSource::Text(text.into())), Err(LinkError::NeedsFile));
        }
        assert_eq!(decode("scene=../Cargo.toml"), Err(LinkError::NoSuchScene));
    }

    #[test]
    fn size_is_limited_before_and_after_unpacking() {
        assert_eq!(decode(&format!("v1={}", "A".repeat(MAX_LENGTH))), Err(LinkError::TooLarge));
        let padded = |length| forged(format!("(){}", " ".repeat(length - 2)).as_bytes());
        assert!(decode(&padded(MAX_TEXT_BYTES)).is_ok());
        assert_eq!(decode(&padded(MAX_TEXT_BYTES + 1)), Err(LinkError::TooLarge));
        assert_eq!(decode(&padded(20 << 20)), Err(LinkError::TooLarge));
    }

    #[test]
    fn a_broken_link_says_what_is_wrong() {
        let link = forged(b"(entities: [Table()])");
        for end in 0..link.len() {
            assert!(decode(&link[..end]).is_err(), "{end}");
        }
        assert_eq!(decode(&link[..link.len() - 2]), Err(LinkError::Damaged));
        assert_eq!(decode(&link.replacen('1', "2", 1)), Err(LinkError::Newer));
        assert_eq!(decode(&forged(b"\xff")), Err(LinkError::Damaged));
        assert!(
            decode(&forged(b"(entities: [Tabel()])")).unwrap_err().to_string().contains("Tabel")
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn noise_is_refused(fragment in "(v1=)?\\PC{0,60}") {
            prop_assert!(decode(&fragment).is_err());
        }
    }
}
