# The table of safe steps in `intent/key_review/steps.rs`, for the API server. `e2e/keys/agreement.py` holds the two to
# the same verdicts. A list of two has the old object's value first.
#
# A release is a number: 4.22.9 is 4022009, and 0 is unknown. `mod.rs` adds `firstWithBackupKey`, `firstThatMayTrack` and
# `firstThatTracks` from the table of releases.
matchConstraints:
  resourceRules:
  - {apiGroups: [hypershift.openshift.io], apiVersions: [v1beta1], resources: [hostedclusters], operations: [UPDATE]}
matchConditions:
- name: is-on-azure
  expression: oldObject.spec.platform.type == 'Azure'
variables:
- name: providers
  expression: "[oldObject, object].map(c, c.spec.?secretEncryption.?type.orValue(''))"
# The active key and then any backup key, as the annotation `retired-keys` names them.
- name: keys
  expression: |-
    [oldObject, object].map(c, c.spec.?secretEncryption.orValue({'type': ''})).map(e,
      e.type == 'aescbc' && has(e.aescbc)
        ? ['activeKey', 'backupKey'].filter(slot, e.aescbc[?slot].?name.orValue('') != '')
            .map(slot, 'aescbc/' + e.aescbc[slot].name)
      : e.type == 'kms' && e.?kms.?azure.hasValue() && e.kms.provider == 'Azure'
        ? ['activeKey', 'backupKey'].filter(slot, slot in e.kms.azure).map(slot, e.kms.azure[slot])
            .map(key, key.keyVaultName + '/' + key.keyName + '/' + key.keyVersion)
      : [])
- name: before
  expression: variables.keys[0]
- name: after
  expression: variables.keys[1]
- name: changesKeys
  expression: variables.before != variables.after
- name: retired
  expression: |-
    [oldObject, object]
      .map(c, c.metadata.?annotations[?'hcp-identity.io/retired-keys'].orValue('').findAll(r'[^,\s]+'))
      .map(entries, (variables.before + variables.after).filter(key,
        key in entries || 'aescbc' in entries && key.matches('^aescbc/[^/]+$')))
# A wrong entry that is there already does no harm for as long as the keys stay as they are.
- name: retiredWriters
  expression: |-
    variables.keys.filter(keys, size(keys) > 0).map(keys, keys[0]).filter(key,
      key in variables.retired[1] && (variables.changesKeys || !(key in variables.retired[0])))

- name: images
  expression: "[oldObject, object].map(c, c.spec.?controlPlaneRelease.?image.orValue(c.spec.release.image))"
# It outranks both release images, and says nothing of its own release.
- name: operatorImages
  expression: |-
    [oldObject, object].map(c,
      c.metadata.?annotations[?'hypershift.openshift.io/control-plane-operator-image'].orValue(''))
- name: changesRelease
  expression: variables.images[0] != variables.images[1] || variables.operatorImages[0] != variables.operatorImages[1]
- name: tags
  expression: |-
    (variables.images + [oldObject.spec.release.image]).map(image, image.split('@')[0].find(':[^:/]+$'))
# CEL has no functions, so every text that may hold a version is read here at once.
- name: versions
  expression: |-
    (variables.tags
      + [oldObject, object].map(c, c.metadata.?annotations[?'hcp-identity.io/release'].orValue(''))
      + [oldObject.?status.?version.?desired.?version.orValue('')])
      .map(text, text.findAll(r'[^-_:\s]+').filter(word, word.matches(r'^v?[4-9]\.(0|[1-9][0-9]?)([.+]|$)')))
      .map(words, size(words) > 0 ? words[0].find(r'[0-9]\.[0-9]+(\.[0-9]{1,3})?') + '.0' : '0.0.0')
      .map(version, version.split('.'))
      .map(parts, int(parts[0]) * 1000000 + int(parts[1]) * 1000 + int(parts[2]))
- name: tagged
  expression: "[0, 1].map(i, variables.operatorImages[i] == '' ? variables.versions[i] : 0)"
- name: taggedForNodes
  expression: variables.versions[2]
- name: annotated
  expression: "[variables.versions[3], variables.versions[4]]"
- name: reported
  expression: variables.versions[5]
- name: stated
  expression: "[0, 1].map(i, variables.annotated[i] > 0 ? variables.annotated[i] : variables.tagged[i])"
- name: oldRelease
  expression: |-
    variables.stated[0] > 0 || has(oldObject.spec.controlPlaneRelease) || variables.operatorImages[0] != ''
      ? variables.stated[0] : variables.reported
# The new release, as far as it is borne out without an annotation that comes with the update.
- name: confirmedRelease
  expression: |-
    !variables.changesRelease ? variables.oldRelease
      : variables.tagged[1] > 0 ? variables.tagged[1]
      : variables.annotated[0] == variables.annotated[1] ? variables.annotated[1] : 0

- name: isTracked
  expression: oldObject.?status.?secretEncryption.?activeKey.hasValue()
# The status lags behind the spec, so an upgrade that it does not show yet counts too.
- name: isUpgrading
  expression: |-
    ['version', 'controlPlaneVersion'].exists(field,
      oldObject.?status[?field].?history[?0].?state.orValue('Completed') != 'Completed')
    || variables.reported > 0 && (variables.taggedForNodes > 0
      ? variables.reported < variables.taggedForNodes
      : [oldObject.spec.release.image, oldObject.status.version.desired.image].all(image, image.contains('@'))
        && oldObject.spec.release.image.find('@.*') != oldObject.status.version.desired.image.find('@.*'))

# The API server shows the first that fails.
validations:
- expression: |-
    size(variables.before) == 0 || size(variables.after) > 0 && variables.providers[0] == variables.providers[1]
  messageExpression: |-
    'The key ' + variables.before[0] + ' is dropped with its provider, and data under it could never be read again. '
      + 'Keep the provider: only a new cluster can have another, or none.'

- expression: |-
    variables.isTracked || size(variables.before) == 0 || variables.after[?0].orValue('') == variables.before[0]
    || !variables.isUpgrading && [variables.oldRelease, variables.tagged[0]].max() < variables.firstThatTracks
  messageExpression: |-
    'The operator may be about to track the keys. It would take the new key for the only one, and data under '
      + variables.before[0] + ' could never be read again. Wait until the upgrade has ended and, from 4.23, until '
      + 'status.secretEncryption names that key.'

- expression: |-
    variables.isTracked || size(variables.before) == 0 || variables.before[0] in variables.after
  messageExpression: |-
    'The key ' + variables.before[0] + ' is dropped, and data under it could never be read again. '
      + 'Add the new key as backupKey, and exchange the two once that has rolled out.'

- expression: |-
    variables.isTracked || size(variables.before) < 2 || variables.before[1] in variables.after + variables.retired[1]
  messageExpression: |-
    'The backup key ' + variables.before[1] + ' is dropped, and data under it could never be read again. '
      + 'Write every encrypted object again, and then add the key to the annotation hcp-identity.io/retired-keys.'

- expression: |-
    variables.isTracked || !variables.changesKeys || size(variables.after) < 2 || variables.after[0] != variables.after[1]
  messageExpression: |-
    'The key ' + variables.after[0] + ' is both the active and the backup key, so kube-apiserver may not start. '
      + 'Make the new key the backupKey.'

- expression: |-
    variables.isTracked || !variables.changesKeys || size(variables.after) < 2 || variables.providers[1] != 'kms'
    || [variables.oldRelease, variables.stated[1], variables.confirmedRelease]
      .all(release, release == 0 || release >= variables.firstWithBackupKey)
  messageExpression: |-
    'Before 4.20 the sidecar of backupKey cannot sign in, so data under ' + variables.after[1] + ' could not be read. '
      + 'Upgrade first, and rotate the key afterwards.'

- expression: size(variables.retiredWriters) == 0
  messageExpression: |-
    'The key ' + variables.retiredWriters[0] + ' is retired, but it writes before or after this update, so data is '
      + 'under it. Retire it in a later update, once another key writes and the data has moved.'

- expression: |-
    variables.isTracked || !variables.changesRelease || size(variables.after) < 2
    || [variables.stated[1], variables.confirmedRelease].all(release, release > 0 && release < variables.firstThatMayTrack)
  messageExpression: |-
    'The release changes in mid-rotation. From 4.22 the operator may ignore the backup key ' + variables.after[1]
      + ', and data under it could never be read again. Change the release while there is no backupKey.'

# A z-stream that tracks is followed only by others that do.
- expression: |-
    !variables.isTracked || !variables.changesRelease
    || [variables.tagged[1] > 0 ? variables.tagged[1] : variables.annotated[1]].all(release,
      release >= variables.firstThatTracks
      || variables.oldRelease >= variables.firstThatMayTrack && release >= variables.oldRelease)
  message: >-
    The operator tracks the keys of this cluster, and that of the new release may not track them: data under a key that
    only the status names could never be read again. Choose 4.23 or later. If the image's tag does not show its release,
    name it in the annotation hcp-identity.io/release.
