//! From text to items.

use std::fmt;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::{GROUP, Header, Host, Item, Package, parallel};
use crate::yaml::{self, Envelope, MAX_PIECES, ParseMode, Piece, Type};

const ITEMS: &str = "items";
pub(super) const FUNCTION_CONFIG: &str = "functionConfig";
const MAX_LIST_NESTING: usize = 8;

/// A text to read, and the name that findings give it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// It was found by walking a folder, so it may be no manifest at all.
    pub walked: bool,
}

#[derive(Debug)]
pub struct ReadError {
    pub file: String,
    pub cause: yaml::Error,
}

impl ReadError {
    pub fn new(file: &str, cause: yaml::Error) -> Self {
        Self { file: file.into(), cause }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.cause.line, self.cause.message)
    }
}

impl std::error::Error for ReadError {}

/// Runs `attempt` on quickly cut input, and again on thoroughly cut input if anything fails to parse.
/// An attempt writes nothing, and ends with [`Package::verify`].
pub fn with_parse_modes<T>(attempt: impl Fn(ParseMode) -> Result<T, ReadError>) -> Result<T, ReadError> {
    attempt(ParseMode::Quick).or_else(|_| attempt(ParseMode::Thorough))
}

impl Source {
    pub const STDIN: &str = "<stdin>";

    /// The objects of this file, with lists flattened.
    pub fn items(&self, parse_mode: ParseMode) -> Result<Vec<Item<'_>>, ReadError> {
        let documents: Vec<_> = yaml::documents(&self.text).collect();
        let read = Reader { source: Some(self), parse_mode }.each(&documents);
        let items = read.map_err(|error| ReadError::new(&self.name, error))?;
        Ok(items.into_iter().flatten().collect())
    }

    /// The objects of each document that can be read, all verified, and what is wrong with the first that cannot.
    pub fn readable_items(&self) -> (Vec<Item<'_>>, Option<ReadError>) {
        let is_sound = |items: &Vec<Item<'_>>| parallel::map(items, 64, Item::verify).iter().all(Result::is_ok);
        if let Some(items) = self.items(ParseMode::Quick).ok().filter(is_sound) {
            return (items, None);
        }
        if let Some(beyond) = yaml::documents(&self.text).nth(MAX_PIECES) {
            let error = yaml::too_many_pieces(beyond.first_line().unwrap_or(1));
            return (Vec::new(), Some(ReadError::new(&self.name, error)));
        }
        let (reader, mut items, mut fault) =
            (Reader { source: Some(self), parse_mode: ParseMode::Thorough }, Vec::new(), None);
        for document in yaml::documents(&self.text) {
            match reader.flatten(document, 0) {
                Ok(read) => items.extend(read),
                Err(error) => drop(fault.get_or_insert(error)),
            }
        }
        (items, fault.map(|error| ReadError::new(&self.name, error)))
    }
}

impl<'a> Package<'a> {
    pub fn read(sources: &'a [Source], parse_mode: ParseMode) -> Result<Self, ReadError> {
        Self::read_or(sources, parse_mode, |_, error| Err(error))
    }

    /// Leaves out a source that cannot be read, if `tolerate` lets it pass.
    pub fn read_or(
        sources: &'a [Source],
        parse_mode: ParseMode,
        mut tolerate: impl FnMut(&Source, ReadError) -> Result<(), ReadError>,
    ) -> Result<Self, ReadError> {
        let mut items = Vec::new();
        for source in sources {
            match source.items(parse_mode) {
                Ok(read) => items.extend(read),
                Err(error) => tolerate(source, error)?,
            }
            if items.len() > MAX_PIECES {
                return Err(ReadError::new(&source.name, yaml::too_many_pieces(1)));
            }
        }
        Ok(Self::new(items))
    }
}

/// Nearly every piece is one item. A `Vec` for each would leave as many holes in the heap.
type Items<'a> = SmallVec<[Item<'a>; 1]>;

#[derive(Clone, Copy)]
struct Reader<'a> {
    source: Option<&'a Source>,
    parse_mode: ParseMode,
}

impl<'a> Reader<'a> {
    /// The items of each piece: itself, or the members of a list.
    fn each(self, pieces: &[Piece<'a>]) -> Result<Vec<Items<'a>>, yaml::Error> {
        if let Some(beyond) = pieces.get(MAX_PIECES) {
            return Err(yaml::too_many_pieces(beyond.first_line().unwrap_or(1)));
        }
        parallel::map(pieces, 512, |piece| self.flatten(piece.clone(), 0)).into_iter().collect()
    }

    fn item(self, piece: Piece<'a>) -> Result<Item<'a>, yaml::Error> {
        match self.parse_mode {
            ParseMode::Quick => Item::peeked(piece, self.source),
            ParseMode::Thorough => Item::parsed(piece, self.source),
        }
    }

    fn flatten(self, piece: Piece<'a>, depth: usize) -> Result<Items<'a>, yaml::Error> {
        // A large list must not be parsed as one object just to learn its kind.
        let is_likely_list = depth == 0 && self.source.is_some() && piece.may_have_key(ITEMS);
        if !is_likely_list {
            let item = self.item(piece.clone())?;
            if !is_list(&item.header) {
                return Ok(smallvec![item]);
            }
        }
        let Envelope { shell, entries, sibling } = piece.open(ITEMS, FUNCTION_CONFIG, self.parse_mode)?;
        let has_items =
            shell.root().get(ITEMS).is_some_and(|items| matches!(items.kind(), Type::Sequence | Type::Null));
        if !has_items || !is_list(&Header::of(shell.root())) {
            return Ok(smallvec![self.item(piece)?]);
        }
        if depth >= MAX_LIST_NESTING {
            let message = format!("lists nest more than {MAX_LIST_NESTING} deep; flatten them");
            return Err(yaml::Error::new(piece.first_line().unwrap_or(1), message));
        }
        let mut items = Items::with_capacity(entries.len());
        for entry in entries {
            items.extend(self.flatten(entry, depth + 1)?);
        }
        let config = sibling.map(|config| Item::parsed(config, self.source)).transpose()?;
        items.extend(config.filter(|config| config.key().group == GROUP));
        Ok(items)
    }
}

/// A named object whose kind happens to end in `List` is an object.
fn is_list(header: &Header) -> bool {
    let kind = header.key.kind.as_str();
    matches!(kind, "List" | "ResourceList") || kind.ends_with("List") && header.key.name.is_empty()
}

/// The input of a KRM function.
pub struct ResourceList<'a> {
    pub package: Package<'a>,
    pub config: Option<Item<'a>>,
    pub(super) api_version: String,
    pub(super) newline: &'static str,
    /// Each entry as it came, with the items that it became: one, unless it is a `List`.
    pub(super) entries: Vec<(Piece<'a>, Range<usize>)>,
}

impl<'a> ResourceList<'a> {
    pub fn read(text: &'a str, parse_mode: ParseMode) -> Result<Self, ReadError> {
        Self::parse(text, parse_mode).map_err(|error| ReadError::new(Source::STDIN, error))
    }

    fn parse(text: &'a str, parse_mode: ParseMode) -> Result<Self, yaml::Error> {
        let not_a_list = |line: Option<u32>, problem: &str| {
            let fix = "a KRM function reads one ResourceList; for plain manifests use `hcp-identity render -`";
            yaml::Error::new(line.unwrap_or(1), format!("{problem}: {fix}"))
        };
        let mut documents = yaml::documents(text);
        let document = documents.next().ok_or_else(|| not_a_list(None, "the input is empty"))?;
        if let Some(second) = documents.next() {
            return Err(not_a_list(second.first_line(), "a second document starts here"));
        }
        let Envelope { shell, entries, sibling } = document.open(ITEMS, FUNCTION_CONFIG, parse_mode)?;
        let header = Header::of(shell.root());
        if !matches!(header.key.kind.as_str(), "ResourceList" | "List") {
            return Err(not_a_list(document.first_line(), "`kind` is not ResourceList"));
        }
        // Passing on an empty list for a damaged one would have the host delete everything.
        if entries.is_empty()
            && !shell.root().get(ITEMS).is_some_and(|items| items.equals(&yaml::Value::Sequence(Vec::new())))
        {
            let message = "`items` is missing or is not a list, so the input may be cut short; for no items send `[]`";
            return Err(yaml::Error::new(document.first_line().unwrap_or(1), message));
        }
        let reader = Reader { source: None, parse_mode };
        let mut items = Vec::with_capacity(entries.len());
        let members = reader.each(&entries)?.into_iter().map(|members| {
            let start = items.len();
            items.extend(members);
            start..items.len()
        });
        let entries = entries.into_iter().zip(members).collect();
        let is_no_object = |item: &&Item<'_>| item.key().kind.is_empty() && item.open().root().kind() != Type::Mapping;
        if let Some(item) = items.iter().find(is_no_object) {
            return Err(yaml::Error::new(
                item.first_line().unwrap_or(1),
                "this entry of `items` is not an object; remove it",
            ));
        }
        let config = sibling.map(|config| Item::parsed(config, None)).transpose()?;
        let is_given = |config: &Item<'_>| {
            config.open().root().node().is_some_and(|root| !root.equals(&yaml::Value::Mapping(Vec::new())))
        };
        let is_beta = header.api_version == "config.kubernetes.io/v1beta1";
        Ok(Self {
            package: hosted(items),
            config: config.filter(is_given),
            api_version: if is_beta { header.api_version.to_string() } else { "config.kubernetes.io/v1".into() },
            newline: yaml::newline_of(text),
            entries,
        })
    }
}

fn hosted(items: Vec<Item<'_>>) -> Package<'_> {
    let host = Host::of(&items);
    let is_selection = items.iter().any(|item| item.header.is_selected);
    let paths = items.iter().filter_map(|item| item.host_path().cloned()).collect();
    let mut package = Package::new(items);
    (package.host, package.paths, package.is_selection) = (host, paths, is_selection);
    package
}
