//! `sidespin serve`.

use std::{net::SocketAddr, path::PathBuf};

use super::failure::Failure;

#[derive(clap::Args)]
pub(super) struct Serve {
    /// Where to listen; 0.0.0.0:7878 lets other machines in, and port 0 takes any free one
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:7878")]
    listen: SocketAddr,
    /// Also serve the browser build from this folder, such as web/dist
    #[arg(long, value_name = "FOLDER")]
    web: Option<PathBuf>,
}

impl Serve {
    #[cfg(feature = "server")]
    pub fn run(self) -> Result<(), Failure> {
        use std::io::{self, Write};

        let canonical = |folder: PathBuf| {
            let has_page = |folder: &PathBuf| folder.join("index.html").is_file();
            folder.canonicalize().ok().filter(has_page).ok_or_else(|| {
                Failure::Run(format!(
                    "{} has no index.html; `scripts/web` builds web/dist",
                    folder.display()
                ))
            })
        };
        let web = self.web.map(canonical).transpose()?;
        let server = crate::online::Server::bind(self.listen, web.clone())
            .map_err(|error| Failure::Run(format!("cannot listen on {}: {error}", self.listen)))?;
        let address = server.address()?;
        let page = web.map(|_| format!("The game is at http://{address}/\n")).unwrap_or_default();
        // A server goes on when nobody reads its output.
        write!(io::stdout(), "Rooms are at ws://{address}/ROOM\n{page}").ok();
        Ok(server.run()?)
    }

    #[cfg(not(feature = "server"))]
    pub fn run(self) -> Result<(), Failure> {
        Err(Failure::Run("this build has no server: build it with the `server` feature".into()))
    }
}
