//! The `aksplain` command: files, the terminal, and the commands that run programs. The engine decides everything else.

mod collect;
mod completions;
mod given;
mod machine;
mod mcp;
mod open_file;
mod output;
mod plugin;
mod progress;

use std::process::ExitCode;

use aksplain::invocation::Invocation;
use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Subcommand};

/// Large input is millions of small values, made on one thread and freed on another.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Wrong usage, an unreadable file or a limit passed.
const EXIT_TROUBLE: u8 = 2;

// The commands that `npx aksplain` lacks. All others are the engine's `Invocation`.
#[derive(Subcommand)]
enum Native {
    /// Run read-only az and kubectl commands on a cluster, and print one redacted paste
    #[command(after_help = collect::EXAMPLES)]
    Collect(collect::Target),
    /// Serve aksplain to an assistant, as a Model Context Protocol server on standard input and output
    #[command(after_help = mcp::HELP)]
    Mcp,
    /// Print the script that completes aksplain's commands and options in a shell
    #[command(after_help = completions::EXAMPLES)]
    Completions {
        /// The shell to complete in
        #[arg(value_name = "SHELL")]
        target: clap_complete::Shell,
    },
}

fn command_line() -> clap::Command {
    Native::augment_subcommands(Invocation::command())
}

fn main() -> ExitCode {
    let outcome = if plugin::is_called() { plugin::run() } else { run(&command_line().get_matches()) };
    outcome.unwrap_or_else(|error| {
        output::tell(&output::inert(&format!("error: {error:#}")));
        ExitCode::from(EXIT_TROUBLE)
    })
}

fn run(matches: &ArgMatches) -> Result<ExitCode> {
    if matches.subcommand_name().is_some_and(Native::has_subcommand) {
        return match Native::from_arg_matches(matches)? {
            Native::Collect(target) => collect::run(&target),
            Native::Mcp => mcp::run(),
            Native::Completions { target } => completions::run(target, command_line()),
        };
    }
    output::conclude(Invocation::from_arg_matches(matches)?.answer(&machine::Machine))
}
