//! Sorts the files of the input into environments. Only what may hold a Flux or Argo CD object is built for that.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::chart::{self, CHECKED_WORDS, Release};
use super::coverage::environments::{Extent, Gap};
use super::data::Data;
use super::deployer;
use super::follow::{Follower, Start};
use super::kustomize::{self, Scan};
use super::load::Purpose;
use super::lookup::Written;
use super::plan::{EnvironmentRole, Includer, Plan, mentions};
use super::recipe::Builder;
use super::repository::Repository;
use super::selection::Selection;
use super::tree::{Found, Walk};
use crate::cluster;
use crate::krm::build_rules::{ELSEWHERE, NOT_LISTED, REMOTE};
use crate::krm::{Finding, ReadError, Report, Severity, Source};

#[derive(Default)]
pub struct Layout {
    pub plans: Vec<Plan>,
    /// The files that belong to no environment.
    pub loose: Vec<&'static Source>,
    /// The same in a folder from which an environment picks other files.
    pub unlisted: Vec<&'static Source>,
    pub unreadable: Vec<ReadError>,
    /// Every file that an environment or a chart reads, in the named paths or not.
    pub read: HashSet<PathBuf>,
    /// The charts and outside environments that are not among `plans`, and that a change may still touch.
    pub gaps: Vec<Gap>,
    pub report: Report,
}

pub struct EnvironmentFinder<'s> {
    pub repository: &'s Repository<'s>,
    pub builder: &'s Builder,
    pub walk: &'s Walk,
    pub selection: &'s Selection,
    pub purpose: &'s Purpose,
}

/// A folder with a kustomization or a chart.
struct Folder {
    path: PathBuf,
    file: PathBuf,
    plan: Plan,
    /// It cannot be built alone, or cannot produce anything that is checked.
    is_inert: bool,
}

impl EnvironmentFinder<'_> {
    pub fn layout(&self) -> Layout {
        let folders = self.folders();
        let tops = self.tops(&folders);
        let in_folders: HashSet<_> =
            folders.iter().flat_map(|it| it.plan.inputs.files.iter().filter(|file| self.claims(it, file))).collect();
        let loose: Vec<_> = self.files().filter(|file| !in_folders.contains(&file.path)).collect();

        let mut layout = Layout::default();
        let mut plans = self.deployed_by_objects(&tops, &loose);
        let deployed: HashSet<_> = plans.iter().flat_map(|plan| &plan.inputs.files).cloned().collect();
        let pointed_at: HashSet<_> = plans.iter().filter_map(|plan| plan.inputs.folder.clone()).collect();
        let stands_alone =
            |top: &&&Folder| !pointed_at.contains(&top.path) && (!deployed.contains(&top.file) || self.is_named(top));
        for top in tops.iter().filter(stands_alone) {
            if self.is_listed(&top.path) {
                plans.push(top.plan.clone());
            } else if self.walk.contains(&top.file) {
                layout.report.add(self.not_listed(top));
            }
        }
        layout.read = deployed.iter().chain(in_folders).cloned().collect();
        let mut folders = folders;
        folders.retain(|folder| self.walk.contains(&folder.file));
        layout.gaps = self.narrow(&mut plans, &folders.iter().flat_map(|it| &it.plan.inputs.files).collect());

        let outside: HashSet<_> = self.walk.outside.iter().map(|file| &file.path).collect();
        let loose = loose.into_iter().filter(|file| !deployed.contains(&file.path) && !outside.contains(&file.path));
        let loose = self.take_listed_folders(loose.collect(), &mut plans);
        self.report_idle_patterns(&plans, &mut layout.report);
        let passed_over = folders.iter().filter(|it| it.is_inert && !deployed.contains(&it.file));
        for gap in passed_over.filter_map(|folder| self.remote_dependency(folder)) {
            layout.report.add(gap.cause.clone());
            layout.gaps.push(gap);
        }
        layout.plans = with_distinct_names(plans);
        layout.plans.extend(self.included(&folders, &layout.plans));
        self.place_loose_files(&loose, &folders, &mut layout);
        layout
    }

    fn files(&self) -> impl Iterator<Item = &Found> {
        self.walk.files.iter().chain(&self.walk.outside)
    }

    fn folders(&self) -> Vec<Folder> {
        let (repository, tree) = (self.repository, self.repository.tree);
        let mut folders = Vec::new();
        for file in self.files().map(|file| &file.path) {
            let Some(path) = file.parent().filter(|_| file.ends_with(chart::FILE_NAME)) else { continue };
            let plan = Plan::of_folder(tree, path, |inputs| Ok(Release::local(repository, path, inputs)?.recipe()));
            let is_library = repository.document(file).is_ok_and(|chart| chart.get("type").text() == "library");
            let words = [&CHECKED_WORDS[..], &deployer::WORDS].concat();
            let is_checked = plan.inputs.may_mention(&words);
            let mut folder = Folder { path: path.into(), file: file.clone(), plan, is_inert: is_library };
            folder.is_inert |= !is_checked && !self.is_named(&folder);
            folders.push(folder);
        }
        let in_charts: HashSet<_> = folders.iter().flat_map(|chart| chart.plan.inputs.files.clone()).collect();
        for file in self.files().map(|file| &file.path).filter(|file| !in_charts.contains(*file)) {
            let is_named_so = kustomize::FILE_NAMES.iter().any(|name| file.ends_with(name));
            let is_its_kustomization =
                |path: &&Path| is_named_so && kustomize::file_in(tree, path).as_ref() == Some(file);
            let Some(path) = file.parent().filter(is_its_kustomization) else { continue };
            let plan = Plan::of_folder(tree, path, |inputs| Scan::folder(repository, path, inputs));
            let is_inert = repository.document(file).is_ok_and(|it| it.get("kind").text() == "Component");
            folders.push(Folder { path: path.into(), file: file.clone(), plan, is_inert });
        }
        folders
    }

    /// The folders that are named, or that no other includes. Of those that include each other, the first.
    fn tops<'f>(&self, folders: &'f [Folder]) -> Vec<&'f Folder> {
        let named: Vec<_> = folders.iter().filter(|folder| self.is_named(folder) && !folder.is_inert).collect();
        if matches!(self.purpose, Purpose::Plugin) && !named.is_empty() {
            return named;
        }
        let others_in = |folder: &'f Folder| folder.plan.inputs.files.iter().filter(|file| **file != folder.file);
        let included: HashSet<_> = folders.iter().flat_map(others_in).collect();
        let is_top = |folder: &&Folder| !included.contains(&folder.file) || self.is_named(folder);
        let (mut tops, rest): (Vec<_>, Vec<_>) = folders.iter().partition(is_top);
        let mut reached: HashSet<_> = tops.iter().flat_map(|top| others_in(top)).collect();
        for folder in rest {
            if !reached.contains(&folder.file) {
                reached.extend(others_in(folder));
                tops.push(folder);
            }
        }
        tops.retain(|top| !top.is_inert);
        tops
    }

    /// Whether `file` of `folder` is kept from the loose files. The patches of a Component that nothing includes are
    /// checked as they are, but are no objects to render.
    fn claims(&self, folder: &Folder, file: &Path) -> bool {
        let is_this = |source| self.repository.tree.source(file).is_ok_and(|own| std::ptr::eq(own, source));
        let is_patch =
            || folder.plan.inputs.texts.iter().any(|it| it.role == EnvironmentRole::Settings && is_this(it.source));
        !folder.is_component() || self.purpose.prints_the_input() && is_patch()
    }

    fn is_named(&self, folder: &Folder) -> bool {
        self.walk.named.contains(&folder.path)
            || self.walk.named.contains(&folder.file)
            || self.selection.lists(&folder.path)
    }

    fn is_listed(&self, folder: &Path) -> bool {
        self.selection.environments.is_empty() || self.selection.lists(folder)
    }

    /// The plans of the Flux and Argo CD objects in the input, and of those that they deploy in turn.
    fn deployed_by_objects(&self, tops: &[&Folder], loose: &[&Found]) -> Vec<Plan> {
        if matches!(self.purpose, Purpose::Plugin) {
            return Vec::new();
        }
        let tree = self.repository.tree;
        let of_top = |top: &&Folder| Start { file: top.file.clone(), plan: top.plan.clone() };
        let of_file = |file: &&Found| {
            let source = file.source.as_ref().ok().filter(|source| mentions(source, &deployer::WORDS))?;
            Some(Start { file: file.path.clone(), plan: Plan::of_files(tree, source.name.clone(), [&file.path]) })
        };
        let starts = tops.iter().map(of_top).chain(loose.iter().filter_map(of_file)).collect();
        let sources = self.files().filter_map(|file| file.source.as_ref().ok().copied());
        let is_wanted = |plan: &Plan| self.is_wanted(plan);
        let written = Written::new(sources.collect());
        let follower = Follower { repository: self.repository, builder: self.builder, written, is_wanted: &is_wanted };

        let mut plans = Vec::new();
        for (start, mut reached) in follower.follow(starts) {
            let bootstrap = reached.iter().find(|plan| plan.inputs.files.contains(&start));
            let bootstrap = bootstrap.and_then(|plan| plan.inputs.folder.as_ref()).map(|folder| tree.label(folder));
            reached.iter_mut().filter_map(Plan::deployer_mut).for_each(|it| it.bootstraps.extend(bootstrap.clone()));
            let is_all_listed = start.ancestors().any(|folder| self.is_listed(folder));
            let is_listed = |plan: &Plan| plan.inputs.folder.as_ref().is_some_and(|folder| self.is_listed(folder));
            plans.extend(reached.into_iter().filter(|plan| is_all_listed || is_listed(plan)));
        }
        plans
    }

    fn is_wanted(&self, plan: &Plan) -> bool {
        let folder = plan.inputs.folder.as_deref();
        if folder.is_some_and(|folder| self.selection.excludes(folder)) {
            return false;
        }
        let Purpose::Render { output_dir } = self.purpose else { return true };
        // The object applies the rest of the repository itself, so printing that would apply it twice.
        folder.map_or(plan.recipe.is_err(), |folder| {
            !output_dir.as_ref().is_some_and(|output| folder.starts_with(output))
                && (self.walk.contains(folder) || plan.inputs.may_mention(&cluster::WORDS))
        })
    }

    /// Makes an environment of the loose files in each folder that `environments` lists, and gives the others back.
    fn take_listed_folders<'f>(&self, loose: Vec<&'f Found>, plans: &mut Vec<Plan>) -> Vec<&'f Found> {
        let taken: HashSet<_> = plans.iter().filter_map(|plan| plan.inputs.folder.clone()).collect();
        let (mut by_folder, mut rest) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for file in loose {
            let listed = file.path.ancestors().skip(1).find(|folder| self.selection.lists(folder));
            match listed.filter(|folder| !taken.contains(*folder) && file.source.is_ok()) {
                Some(folder) => by_folder.entry(folder).or_default().push(&file.path),
                None => rest.push(file),
            }
        }
        for (folder, files) in by_folder {
            let mut plan = Plan::of_files(self.repository.tree, self.repository.tree.label(folder), files);
            (plan.inputs.folder, plan.shown_folder) = (Some(folder.into()), Some(self.repository.tree.shown(folder)));
            plans.push(plan);
        }
        rest
    }

    fn not_listed(&self, top: &Folder) -> Finding {
        let problem = format!("`environments` does not list {}, so it was not checked", top.plan.name);
        Finding { file: Some(self.repository.tree.shown(&top.file)), ..Finding::new(&NOT_LISTED, problem, "") }
    }

    /// A chart that only wraps a remote one seldom makes a cluster, but nothing here can tell.
    fn remote_dependency(&self, chart: &Folder) -> Option<Gap> {
        let cause = chart.plan.recipe.as_ref().err().filter(|it| it.rule == &REMOTE && !chart.is_component())?;
        let problem = format!("this chart was not checked: {}", cause.problem);
        let file = Some(self.repository.tree.shown(&chart.file));
        let cause = Finding { file, ..Finding::new(&ELSEWHERE, problem, &cause.fix) };
        Some(Gap { plan: chart.plan.clone(), extent: Extent::Source, cause })
    }

    fn report_idle_patterns(&self, plans: &[Plan], report: &mut Report) {
        for pattern in &self.selection.environments {
            let is_match = |plan: &Plan| plan.inputs.folder.as_ref().is_some_and(|folder| pattern.matches(folder));
            if let Some((config, place)) = pattern.origin.as_ref().filter(|_| !plans.iter().any(is_match)) {
                let finding = config.finding(place, &NOT_LISTED, "this matches no folder of the input", "correct it");
                report.add(finding.with_severity(Severity::Warning));
            }
        }
    }

    /// The kustomizations with a cluster that `plans` include and change. Each may be deployed as it is, too.
    fn included(&self, folders: &[Folder], plans: &[Plan]) -> Vec<Plan> {
        if !self.selection.environments.is_empty() || matches!(self.purpose, Purpose::Plugin) {
            return Vec::new();
        }
        let own: HashSet<_> = plans.iter().filter_map(|plan| plan.inputs.folder.as_ref()).collect();
        let mut includers: HashMap<&Path, Vec<Includer>> = HashMap::new();
        for plan in plans {
            for included in plan.inputs.included.iter().filter(|it| it.is_changed && !own.contains(&it.folder)) {
                let is_overlay = !plan.inputs.folder.as_ref().is_some_and(|folder| included.folder.starts_with(folder));
                includers.entry(&included.folder).or_default().push(Includer { name: plan.name.clone(), is_overlay });
            }
        }
        let may_be_deployed = |folder: &&Folder| {
            !folder.is_inert && !self.is_in_base(&folder.path) && folder.plan.inputs.may_mention(&cluster::WORDS)
        };
        let plan = |folder: &Folder| Some(Plan { includers: includers.remove(&*folder.path)?, ..folder.plan.clone() });
        folders.iter().filter(may_be_deployed).filter_map(plan).collect()
    }

    /// Whether a folder called `base` or `bases` lies between a named path and `folder`.
    fn is_in_base(&self, folder: &Path) -> bool {
        let inside =
            folder.ancestors().take_while(|above| !self.walk.named.contains(*above) && self.walk.contains(above));
        inside.chain([folder]).any(|above| above.ends_with("base") || above.ends_with("bases"))
    }

    fn place_loose_files(&self, files: &[&Found], folders: &[Folder], layout: &mut Layout) {
        let listing: HashSet<_> = layout.plans.iter().flat_map(|plan| plan.inputs.listed_folders.clone()).collect();
        let charts: HashSet<_> =
            folders.iter().filter(|it| it.file.ends_with(chart::FILE_NAME)).map(|it| &*it.path).collect();
        for file in files {
            let is_named = self.walk.named.contains(&file.path);
            let is_below = |is_it: &dyn Fn(&Path) -> bool| !is_named && file.path.ancestors().any(is_it);
            match &file.source {
                // A chart may pass any of its files through its templates.
                Ok(source)
                    if source.text.contains("{{")
                        && is_below(&|above| charts.contains(above))
                        && source.readable_items().1.is_some() => {}
                Ok(source) if is_below(&|above| !self.selection.environments.is_empty() || listing.contains(above)) => {
                    layout.unlisted.push(source);
                }
                Ok(source) => layout.loose.push(source),
                Err(error) => layout.unreadable.push(ReadError::new(&error.file, error.cause.clone())),
            }
        }
    }
}

impl Folder {
    /// Its files are checked with what includes it or, if nothing does, as they are.
    fn is_component(&self) -> bool {
        self.is_inert && !self.file.ends_with(chart::FILE_NAME)
    }
}

/// Several management clusters often have a deployer of one name. Those that build alike are one environment.
fn with_distinct_names(mut plans: Vec<Plan>) -> Vec<Plan> {
    plans.sort_by(|a, b| a.name.cmp(&b.name));
    let mut distinct: Vec<Plan> = Vec::new();
    for namesakes in plans.chunk_by(|a, b| a.name == b.name) {
        let (mut seen, mut different) = (HashMap::new(), Vec::<Plan>::new());
        for plan in namesakes {
            let likeness = (plan.recipe.as_ref().map_err(|it| it.message()).cloned(), plan.inputs.folder.clone());
            let index = *seen.entry(likeness).or_insert(different.len());
            match different.get_mut(index).map(Plan::deployer_mut) {
                None => different.push(plan.clone()),
                Some(Some(first)) => {
                    first.bootstraps.extend(plan.deployer().into_iter().flat_map(|it| it.bootstraps.clone()))
                }
                Some(None) => {}
            }
        }
        let (mut counts, has_namesakes) = (HashMap::new(), different.len() > 1);
        for mut plan in different {
            if let Some(deployment) = plan.deployment.as_ref().filter(|_| has_namesakes) {
                plan.name = format!("{} of {}", plan.name, deployment.start);
            }
            let count = counts.entry(plan.name.clone()).and_modify(|count| *count += 1).or_insert(1);
            if *count > 1 {
                plan.name = format!("{} ({count})", plan.name);
            }
            distinct.push(plan);
        }
    }
    distinct
}
