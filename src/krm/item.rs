//! An item is text and a header. An object is an item with its tree, held only as long as it is worked on.

use std::sync::{Arc, OnceLock};

use super::location::Origin;
use super::{Field, Finding, Header, HostPath, Key, Parsed, ReadError, Source, rules};
use crate::yaml::{self, Node, Patch, Piece, Tree};

#[derive(Clone, Debug)]
pub struct Item<'a> {
    pub header: Header,
    /// The file that it was read from. `None` in a ResourceList, and for what is generated.
    pub source: Option<&'a Source>,
    pub(super) piece: Piece<'a>,
    /// The outcome of the first full parse.
    verdict: OnceLock<Option<Box<yaml::Error>>>,
    pub(super) embedding: Option<Box<Embedding<'a>>>,
}

/// Where an item stands inside another. Such an item has no text of its own, and can only be read.
#[derive(Clone, Debug)]
pub(super) struct Embedding<'a> {
    pub host: &'a Item<'a>,
    pub node: Node<'a>,
    /// The dotted path of the list in the host.
    pub list: &'static str,
    pub index: usize,
}

impl<'a> Item<'a> {
    /// `header` is that of `piece`, which is known to parse.
    fn new(mut header: Header, piece: Piece<'a>, source: Option<&'a Source>) -> Self {
        if let Some(record) = &mut header.ownership {
            record.point_into(&piece);
        }
        Self { header, source, piece, verdict: OnceLock::from(None), embedding: None }
    }

    /// Reads no more than the header.
    pub(super) fn peeked(piece: Piece<'a>, source: Option<&'a Source>) -> Result<Self, yaml::Error> {
        let header = Header::of(piece.peek(&Header::KEYS)?.root());
        Ok(Self { verdict: OnceLock::new(), ..Self::new(header, piece, source) })
    }

    pub(super) fn parsed(piece: Piece<'a>, source: Option<&'a Source>) -> Result<Self, yaml::Error> {
        let header = Header::of(piece.parse()?.root());
        Ok(Self::new(header, piece, source))
    }

    /// Writes `value` out, and reads it back to be sure.
    pub fn generated(value: &yaml::Value) -> Option<Self> {
        let piece = Piece::generated(value);
        let header = piece.parse().ok().filter(|tree| tree.root().equals(value)).map(|tree| Header::of(tree.root()))?;
        Some(Self::new(header, piece, None))
    }

    /// The entries of the list at this dotted path of `host`, which are in its namespace whatever they say.
    pub fn embedded_in(host: &'a Object<'a>, list: &'static str) -> impl Iterator<Item = Self> {
        let nodes = host.at(list).node().into_iter().flat_map(Node::items);
        nodes.enumerate().map(move |(index, node)| {
            let mut header = Header::of(node);
            if !host.key().namespace.is_empty() {
                header.key.namespace = host.key().namespace.clone();
            }
            (header.path, header.from_kustomize) = (host.item.header.path.clone(), host.item.header.from_kustomize);
            Self {
                header,
                source: host.item.source,
                piece: Piece::generated(&yaml::Value::Mapping(Vec::new())),
                verdict: OnceLock::from(None),
                embedding: Some(Box::new(Embedding { host: host.item, node, list, index })),
            }
        })
    }

    pub fn is_embedded(&self) -> bool {
        self.embedding.is_some()
    }

    /// The item whose text holds this one: itself, unless it is embedded.
    pub fn outermost(&self) -> &Self {
        self.embedding.as_ref().map_or(self, |embedding| embedding.host)
    }

    /// Whether `word` stands anywhere in the item's own text. That is far cheaper than opening it.
    pub fn mentions(&self, word: &str) -> bool {
        memchr::memmem::find(self.piece.text().as_bytes(), word.as_bytes()).is_some()
    }

    pub fn key(&self) -> &Key {
        &self.header.key
    }

    /// The file that a user knows this item by. The paths that kustomize makes up are not one.
    pub fn file(&self) -> Option<&str> {
        match self.source {
            Some(source) => Some(&source.name),
            None => self.host_path().filter(|_| !self.header.from_kustomize).map(|path| path.file.as_str()),
        }
    }

    /// The path under which a host keeps this item.
    pub fn host_path(&self) -> Option<&HostPath> {
        self.header.path.as_deref()
    }

    /// Whether this is a kustomization, which needs no kind.
    pub fn is_kustomization(&self) -> bool {
        let name = self.file().and_then(|file| file.rsplit(['/', '\\']).next()).unwrap_or_default();
        let is_named_so = matches!(name, "kustomization.yaml" | "kustomization.yml" | "Kustomization");
        self.key().group == "kustomize.config.k8s.io" || is_named_so && self.key().group.is_empty()
    }

    /// Whether this is a file for kustomize or kpt, and no manifest.
    pub fn is_build_file(&self) -> bool {
        self.is_kustomization()
            || self.key().group == "kpt.dev" && matches!(self.key().kind.as_str(), "Kptfile" | "ResourceGroup")
    }

    pub fn first_line(&self) -> Option<u32> {
        self.outermost().piece.first_line()
    }

    /// Text that does not parse reads as empty here; [`Self::verify`] then fails the run.
    pub fn open(&self) -> Object<'_> {
        let parsed = self.piece.parse();
        self.verdict.get_or_init(|| parsed.as_ref().err().cloned().map(Box::new));
        Object { item: self, tree: parsed.unwrap_or_else(|_| Tree::empty()), origin: OnceLock::new() }
    }

    pub fn verify(&self) -> Result<(), ReadError> {
        match self.verdict.get_or_init(|| self.piece.parse().err().map(Box::new)) {
            Some(error) => Err(self.unreadable(yaml::Error::clone(error))),
            None => Ok(()),
        }
    }

    pub(super) fn unreadable(&self, error: yaml::Error) -> ReadError {
        ReadError::new(self.source.map_or(Source::STDIN, |source| &source.name), error)
    }

    /// This item with `patch` applied, and whether that disturbs an anchor. `object` is this item, opened.
    pub(super) fn patched(&self, object: &Object<'_>, patch: Patch) -> Parsed<(Box<Self>, bool)> {
        let edited = self.piece.edit(&object.tree, patch).map(|edit| {
            let (header, disturbs_anchors) = (Header::of(edit.result.root()), edit.disturbs_anchors);
            let mut piece = self.piece.clone();
            piece.apply(edit);
            (Box::new(Self::new(header, piece, self.source)), disturbs_anchors)
        });
        let problem = "this object cannot be edited without harm to its other data";
        let fix = "rewrite it in plain block style";
        edited.ok_or_else(|| Finding::new(&rules::UNEDITABLE, problem, fix).about(self).into())
    }
}

#[derive(Debug)]
pub struct Object<'i> {
    pub item: &'i Item<'i>,
    pub(super) tree: Tree<'i>,
    origin: OnceLock<Arc<Origin>>,
}

impl<'i> Object<'i> {
    pub fn key(&self) -> &'i Key {
        self.item.key()
    }

    pub(super) fn origin(&self) -> Arc<Origin> {
        self.origin.get_or_init(|| Origin::of(self.item).into()).clone()
    }

    pub fn root(&self) -> Field<'_> {
        Field::root(self)
    }

    /// The field at a dotted path.
    pub fn at<'t>(&'t self, path: &'t str) -> Field<'t> {
        self.root().at(path)
    }
}
