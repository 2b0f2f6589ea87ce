//! The public half of a key that signs service account tokens. Nothing here keeps or shows a private key.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use pkcs1::der::asn1::BitStringRef;
use pkcs1::der::{self, Decode, Encode};
use pkcs1::{RsaPrivateKeyRef, RsaPublicKeyRef};
use pkcs8::{ObjectIdentifier, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};
use sha2::{Digest, Sha256};
use x509_cert::Certificate;

/// An RSA public key, in the unpadded base64url of a key set.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PublicKey {
    /// The `kid` that kube-apiserver writes into each token: the SHA-256 of the key's DER.
    pub id: String,
    pub modulus: String,
    pub exponent: String,
}

/// Why a PEM text gives no key. No variant holds any of the text.
#[derive(Debug, PartialEq, Eq)]
pub enum KeyError {
    NoPem,
    Damaged,
    Encrypted,
    NotRsa,
    OpenSsh,
    NoKey,
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoPem => "this is not PEM text; give a key that starts with a `-----BEGIN` line, decoded from base64",
            Self::Damaged => "a PEM block is damaged or cut short; copy the key again",
            Self::Encrypted => "the key is encrypted; give its public half, from `openssl pkey -pubout`",
            Self::NotRsa => {
                "this is not an RSA key, and Entra ID takes only RS256; make one with `openssl genrsa 4096`"
            }
            Self::OpenSsh => "the key is in OpenSSH's format; give its public half, from `ssh-keygen -e -m PKCS8`",
            Self::NoKey => "a PEM block holds neither a key nor a certificate; remove it",
        })
    }
}

impl std::error::Error for KeyError {}

impl From<der::Error> for KeyError {
    fn from(_: der::Error) -> Self {
        Self::Damaged
    }
}

impl PublicKey {
    /// The key of each block, in order: a public key, a private key or a certificate, as kube-apiserver takes them.
    pub fn from_pem(text: &str) -> Result<Vec<Self>, KeyError> {
        let blocks = pem::parse_many(text).map_err(|_| KeyError::Damaged)?;
        // The parser passes over a block that lacks its first or last line.
        if ["-----BEGIN", "-----END"].iter().any(|line| text.matches(line).count() != blocks.len()) {
            return Err(KeyError::Damaged);
        }
        if blocks.is_empty() {
            return Err(KeyError::NoPem);
        }
        blocks.iter().map(Self::from_block).collect()
    }

    fn from_block(block: &pem::Pem) -> Result<Self, KeyError> {
        let der = block.contents();
        if block.headers().get("DEK-Info").is_some() {
            return Err(KeyError::Encrypted);
        }
        match block.tag() {
            // HyperShift writes the first encoding under the second label, so the content decides.
            "PUBLIC KEY" | "RSA PUBLIC KEY" => match RsaPublicKeyRef::from_der(der) {
                Ok(key) => Self::new(&key),
                Err(_) => Self::from_key_info(der),
            },
            "RSA PRIVATE KEY" => Self::new(&RsaPrivateKeyRef::from_der(der)?.public_key()),
            "PRIVATE KEY" => {
                let info = PrivateKeyInfoRef::from_der(der)?;
                ensure_rsa(info.algorithm.oid)?;
                Self::new(&RsaPrivateKeyRef::from_der(info.private_key.as_bytes())?.public_key())
            }
            "CERTIFICATE" => {
                Self::from_key_info(&Certificate::from_der(der)?.tbs_certificate().subject_public_key_info().to_der()?)
            }
            "ENCRYPTED PRIVATE KEY" => Err(KeyError::Encrypted),
            "OPENSSH PRIVATE KEY" => Err(KeyError::OpenSsh),
            "EC PARAMETERS" | "EC PRIVATE KEY" | "DSA PRIVATE KEY" => Err(KeyError::NotRsa),
            _ => Err(KeyError::NoKey),
        }
    }

    fn from_key_info(der: &[u8]) -> Result<Self, KeyError> {
        let info = SubjectPublicKeyInfoRef::from_der(der)?;
        ensure_rsa(info.algorithm.oid)?;
        Self::new(&RsaPublicKeyRef::from_der(info.subject_public_key.raw_bytes())?)
    }

    fn new(key: &RsaPublicKeyRef<'_>) -> Result<Self, KeyError> {
        let der = key.to_der()?;
        let info = SubjectPublicKeyInfoRef {
            algorithm: pkcs1::ALGORITHM_ID,
            subject_public_key: BitStringRef::from_bytes(&der)?,
        };
        Ok(Self {
            id: URL_SAFE_NO_PAD.encode(Sha256::digest(info.to_der()?)),
            modulus: URL_SAFE_NO_PAD.encode(key.modulus.as_bytes()),
            exponent: URL_SAFE_NO_PAD.encode(key.public_exponent.as_bytes()),
        })
    }
}

fn ensure_rsa(algorithm: ObjectIdentifier) -> Result<(), KeyError> {
    if algorithm == pkcs1::ALGORITHM_OID { Ok(()) } else { Err(KeyError::NotRsa) }
}

#[cfg(test)]
mod tests {
    use pkcs1::UintRef;
    use pkcs1::der::asn1::OctetStringRef;

    use super::*;

    const CURRENT: &str = include_str!("../../testdata/keys/current.pub");
    const PREVIOUS: &str = include_str!("../../testdata/keys/previous.pub");

    fn block(label: &str, der: Vec<u8>) -> String {
        pem::encode(&pem::Pem::new(label, der))
    }

    #[test]
    fn the_id_is_the_hash_that_openssl_gives() {
        let keys = PublicKey::from_pem(&format!("{CURRENT}\n# the key before\n{PREVIOUS}")).unwrap();
        let ids: Vec<_> = keys.iter().map(|key| key.id.as_str()).collect();
        assert_eq!(ids, ["e26KTqGU0Xo9wH4VEQyQBrEiF0McXUiKYM_piOlEFb0", "PJqa1_KWd2V2U84gGnKp2KNdKz1VQWRBBzbFzAMor2g"]);
        assert_eq!((keys[0].modulus.len(), keys[0].exponent.as_str()), (342, "AQAB"));
    }

    #[test]
    fn every_encoding_of_a_key_gives_its_public_half() {
        let info = pem::parse(CURRENT).unwrap().into_contents();
        let bare = SubjectPublicKeyInfoRef::from_der(&info).unwrap().subject_public_key.raw_bytes();
        let public = RsaPublicKeyRef::from_der(bare).unwrap();
        // Only the public numbers are read, so the repository needs no private key.
        let unread = UintRef::new(&[7]).unwrap();
        let private = RsaPrivateKeyRef {
            modulus: public.modulus,
            public_exponent: public.public_exponent,
            private_exponent: unread,
            prime1: unread,
            prime2: unread,
            exponent1: unread,
            exponent2: unread,
            coefficient: unread,
            other_prime_infos: None,
        };
        let private = private.to_der().unwrap();
        let wrapped = PrivateKeyInfoRef::new(pkcs1::ALGORITHM_ID, OctetStringRef::new(&private).unwrap());
        for text in [
            block("RSA PUBLIC KEY", bare.to_vec()),
            block("RSA PUBLIC KEY", info.clone()),
            block("PRIVATE KEY", wrapped.to_der().unwrap()),
            block("RSA PRIVATE KEY", private.clone()),
        ] {
            assert_eq!(PublicKey::from_pem(&text), PublicKey::from_pem(CURRENT), "{text:.32}");
        }
    }

    #[test]
    fn what_is_no_rsa_key_is_named() {
        for (text, error) in [
            ("LS0tLS1CRUdJTg==".into(), KeyError::NoPem),
            (format!("{CURRENT}{}", &PREVIOUS[..200]), KeyError::Damaged),
            (format!("{CURRENT}{}", &PREVIOUS[200..]), KeyError::Damaged),
            (block("PUBLIC KEY", vec![1, 2, 3]), KeyError::Damaged),
            (block("ENCRYPTED PRIVATE KEY", vec![1]), KeyError::Encrypted),
            (block("CERTIFICATE REQUEST", vec![1]), KeyError::NoKey),
            (include_str!("../../testdata/certificates/ca.pem").into(), KeyError::NotRsa),
        ] {
            assert_eq!(PublicKey::from_pem(&text), Err(error));
        }
    }
}
