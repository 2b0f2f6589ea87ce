//! Independent work on a few threads, with results in the order of the input.

use std::num::NonZero;
use std::thread;

/// Reading and writing are serial, so more threads gain little, and each reserves address space.
const MAX_THREADS: usize = 4;

/// `inputs.iter().map(work)`. A thread is started only for at least `grain` inputs.
pub fn map<'i, I: Sync, O: Send>(inputs: &'i [I], grain: usize, work: impl Fn(&'i I) -> O + Sync) -> Vec<O> {
    let run = |share: &'i [I]| share.iter().map(&work).collect::<Vec<_>>();
    if inputs.len() < 2 * grain {
        return run(inputs);
    }
    let threads = thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS).min(inputs.len() / grain);
    let mut shares = inputs.chunks(inputs.len().div_ceil(threads));
    let own = shares.next().unwrap_or_default();
    thread::scope(|scope| {
        let spawn = |share| (share, thread::Builder::new().spawn_scoped(scope, move || run(share)));
        let workers: Vec<_> = shares.map(spawn).collect();
        let mut outputs = run(own);
        for (share, worker) in workers {
            outputs.extend(match worker {
                Ok(worker) => worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                // A container may allow no more threads.
                Err(_) => run(share),
            });
        }
        outputs
    })
}
