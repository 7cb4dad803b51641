//! Room codes, and the two forms of a room's address: `ws://HOST/CODE` and `http://HOST/#room=CODE`.

use std::{fmt, str::FromStr};

use rand::{TryRng, rngs::SysRng};
use thiserror::Error;

const MAX_CODE_LENGTH: usize = 32;

/// A code that we make has this many characters of [`ALPHABET`], which is 50 random bits.
const RANDOM_CODE_LENGTH: usize = 10;

/// Crockford's base 32, which leaves out the letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// What precedes the code in a link's fragment.
const FRAGMENT_KEY: &str = "room=";

#[derive(Error, Debug, PartialEq, Eq)]
pub(crate) enum AddressError {
    #[error("a room's code is 1 to {MAX_CODE_LENGTH} letters, digits, `-` or `_`")]
    Code,
    #[error("a server's address begins with ws://, wss://, http:// or https://, and then a host")]
    Server,
    #[error("the address names no room; it should be like ws://127.0.0.1:7878/ROOM")]
    NoRoom,
    #[error("the system gives no random numbers to make a code from")]
    NoRandomness,
}

/// In lower case, so that a code may be typed in either.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RoomCode(String);

impl FromStr for RoomCode {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let is_allowed = |it: char| it.is_ascii_alphanumeric() || it == '-' || it == '_';
        let is_code = (1..=MAX_CODE_LENGTH).contains(&text.len()) && text.chars().all(is_allowed);
        is_code.then(|| Self(text.to_ascii_lowercase())).ok_or(AddressError::Code)
    }
}

/// It displays as the WebSocket's URL.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct RoomAddress {
    has_tls: bool,
    /// The host, the port and any path, with no `/` at the end.
    server: String,
    code: RoomCode,
}

impl RoomAddress {
    /// The room with `code` on `server`, which is the URL of its page or of its WebSocket.
    pub fn on(server: &str, code: &str) -> Result<Self, AddressError> {
        let (scheme, rest) = server.trim().split_once("://").ok_or(AddressError::Server)?;
        let has_tls = match scheme.to_ascii_lowercase().as_str() {
            "ws" | "http" => false,
            "wss" | "https" => true,
            _ => return Err(AddressError::Server),
        };
        let path = rest.split(['?', '#']).next().unwrap_or_default();
        let server = path.trim_end_matches("/index.html").trim_end_matches('/');
        if server.is_empty() || server.contains(|it: char| it.is_whitespace() || it.is_control()) {
            return Err(AddressError::Server);
        }
        Ok(Self { has_tls, server: server.into(), code: code.trim().parse()? })
    }

    /// A room on `server` whose code cannot be guessed.
    pub fn random(server: &str) -> Result<Self, AddressError> {
        let mut bytes = [0; RANDOM_CODE_LENGTH];
        SysRng.try_fill_bytes(&mut bytes).map_err(|_| AddressError::NoRandomness)?;
        let letters = bytes.map(|byte| char::from(ALPHABET[usize::from(byte) % ALPHABET.len()]));
        Self::on(server, &String::from_iter(letters))
    }

    /// The code in a link's `fragment`, if that is of a room.
    pub fn code_in(fragment: &str) -> Option<&str> {
        fragment.strip_prefix(FRAGMENT_KEY)
    }

    pub fn code(&self) -> &str {
        &self.code.0
    }

    pub fn fragment(&self) -> String {
        format!("{FRAGMENT_KEY}{}", self.code())
    }

    /// The link that opens the room in a browser.
    pub fn link(&self) -> String {
        let scheme = if self.has_tls { "https" } else { "http" };
        format!("{scheme}://{}/#{}", self.server, self.fragment())
    }
}

impl FromStr for RoomAddress {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        if let Some((page, fragment)) = text.split_once('#') {
            return Self::on(page, Self::code_in(fragment).ok_or(AddressError::NoRoom)?);
        }
        let text = text.trim().trim_end_matches('/');
        match text.rsplit_once('/') {
            Some((server, _)) if server.ends_with(":/") => Err(AddressError::NoRoom),
            Some((server, code)) => Self::on(server, code),
            None => Err(AddressError::Server),
        }
    }
}

impl fmt::Display for RoomAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}/{}", if self.has_tls { "wss" } else { "ws" }, self.server, self.code())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_link_and_a_socket_url_name_the_same_room() {
        for text in [
            "wss://localhost:1/play/lunch",
            " WSS://localhost:1/play/Lunch/ ",
            "https://localhost:1/play/#room=LUNCH",
            "https://localhost:1/play/index.html?log=info#room=lunch\n",
        ] {
            let address: RoomAddress = text.parse().unwrap();
            assert_eq!(address.to_string(), "wss://localhost:1/play/lunch");
            assert_eq!(address.link(), "https://localhost:1/play/#room=lunch");
        }
    }

    #[test]
    fn a_wrong_address_says_which_part_is_wrong() {
        for (text, error) in [
            ("lunch", AddressError::Server),
            ("localhost:1/lunch", AddressError::Server),
            ("ftp://localhost/lunch", AddressError::Server),
            ("ws://localhost:1/", AddressError::NoRoom),
            ("http://localhost:1/#scene=cups", AddressError::NoRoom),
            ("ws://localhost:1/two words", AddressError::Code),
            ("ws://localhost:1/..", AddressError::Code),
        ] {
            assert_eq!(text.parse::<RoomAddress>(), Err(error), "{text}");
        }
    }

    #[test]
    fn random_codes_differ_and_use_the_whole_alphabet() {
        let codes: HashSet<_> =
            (0..1000).map(|_| RoomAddress::random("ws://localhost").unwrap().code.0).collect();
        assert_eq!(codes.len(), 1000);
        assert_eq!(codes.iter().flat_map(|code| code.bytes()).collect::<HashSet<_>>().len(), 32);
    }
}
