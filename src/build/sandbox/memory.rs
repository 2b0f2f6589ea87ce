//! How much memory a builder uses. No limit of the kernel's will do: Go maps its heap over space that it has reserved,
//! which `RLIMIT_DATA` lets pass at any size, and it reserves too much for `RLIMIT_AS`.

use std::fs;

/// Of `process` and all that it has started. Zero on a system without Linux's `/proc`.
pub fn bytes_in_use(process: u32) -> u64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kibibytes = |line: &str| line.strip_suffix(" kB")?.split_whitespace().last()?.parse::<u64>().ok();
    let own = status.lines().filter(|line| line.starts_with("RssAnon:") || line.starts_with("VmSwap:"));
    own.filter_map(kibibytes).sum::<u64>() * 1024 + children(process).into_iter().map(bytes_in_use).sum::<u64>()
}

/// Each thread lists its own.
fn children(process: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let lists: String = threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    lists.split_whitespace().filter_map(|id| id.parse().ok()).collect()
}
