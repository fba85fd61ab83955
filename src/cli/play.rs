//! `kouprey play`

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::process::ExitCode;

use anyhow::{Context, Result};

/// Browsers keep saved games by address, so the default must not change from run to run.
const USUAL_PORT: u16 = 8960;

/// Play or analyse games in the browser
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kouprey play --port 9000 --no-open")]
pub struct Arguments {
    /// The port on 127.0.0.1; 0 picks a free one [default: 8960, or a free one if that is taken]
    #[arg(long)]
    port: Option<u16>,
    /// Do not open the browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(Arguments { port, no_open }: Arguments) -> Result<ExitCode> {
    let listen = |port| {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot listen on port {port}"))
    };
    let listener = port.map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen)?;
    let address = format!("http://{}/", listener.local_addr()?);
    writeln!(io::stdout(), "{address}")?;
    if port.is_none() && listener.local_addr()?.port() != USUAL_PORT {
        writeln!(
            io::stderr(),
            "Port {USUAL_PORT} is taken. Games saved at that address will not show at this one."
        )?;
    }
    writeln!(io::stderr(), "Press Ctrl+C to stop.")?;
    if !no_open && open::that_detached(&address).is_err() {
        writeln!(io::stderr(), "No browser could be started; open the address above in one.")?;
    }
    crate::web::serve(listener)?;
    Ok(ExitCode::SUCCESS)
}
