#![allow(dead_code, unused_imports)]
mod azure;
mod cluster;
mod krm;
mod yaml;
