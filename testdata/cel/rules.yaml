# Rules on one object, with the API server's verdict. `make test-cluster` holds them to a real one.
schema:
  type: object
  properties:
    name: {type: string, maxLength: 23}
    note: {type: string, maxLength: 100}
    text: {type: string}
    mode: {type: string, enum: [fast, exceedingly-slow]}
    count: {type: integer}
    ratio: {type: number}
    paused: {type: boolean}
    key: {type: string, format: byte, maxLength: 40}
    timeout: {type: string, format: duration}
    start: {type: string, format: date-time}
    port: {x-kubernetes-int-or-string: true, maxLength: 12}
    hosts: {type: array, maxItems: 7, items: {type: string, maxLength: 31}}
    sizes: {type: array, maxItems: 11, items: {type: integer}}
    labels: {type: object, maxProperties: 9, additionalProperties: {type: string, maxLength: 19}}
    flags: {type: object, additionalProperties: {type: boolean}}
    main: {type: object, properties: {id: {type: string, maxLength: 17}}}
    parts:
      type: array
      items: {type: object, required: [id], properties: {id: {type: string, maxLength: 17}}}
    namespace: {type: string, maxLength: 63}
    dry-run: {type: boolean}
    a.b/c__d: {type: boolean}
    raw: {x-kubernetes-preserve-unknown-fields: true}
    pod: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}

# Each is sound, and costs exactly this much.
costs:
  "self == oldSelf": 2
  "self.dry__dash__run || self.a__dot__b__slash__c__underscores__d": 4
  "has(self.labels.anything) && has(self.pod.metadata.name)": 5
  "self.__namespace__ != self.note": 30
  "self.text.contains(self.mode)": 629150
  "self.name.matches('^[a-z]+$')": 22
  "self.name.find('[0-9]+').startsWith(self.note)": 64
  "self.name + self.note < self.text": 106
  "(self.paused ? self.name : self.note).lowerAscii() == self.text": 86
  "self.name.replace('ab', 'xyz') == self.text": 37
  "self.name.replace(self.mode, 'x') == self.text": 44
  "self.name.split('/', 3).all(part, part.matches('a'))": 37
  "self.hosts.join(', ') == self.text": 180
  "strings.quote(self.name) == string(self.key)": 22
  "bytes(self.name) == self.key": 18
  "'%s has %d'.format([self.name, self.count]) != ''": 15
  "self.count < self.ratio && -self.count % 2 == 0": 10
  "self.start + self.timeout > timestamp('2030-01-31T12:00:00Z') - duration('1h30m')": 9
  "self.timeout != null && self.start.getHours('UTC') < 12": 7
  "type(self.port) == string ? self.port.endsWith('%') : self.port < 100": 7
  "[dyn(1), self.port].size() == 2": 15
  "self.name in self.hosts && self.name in self.labels": 16
  "self.hosts[0] == self.labels['a']": 14
  "{'a': 'bcdefghijklmnop'}[self.name] == self.note": 37
  "self.hosts.all(a, self.hosts.exists_one(b, a == b))": 885
  "self.parts.exists(part, part.id == 'a')": 2001828
  "self.flags.all(name, self.flags[name])": 2202007
  "self.hosts.filter(host, host != '').size() == (self.sizes + [1]).size()": 127
  "self.sizes.map(size, size > 0, size * 2).sum() < 9": 201
  "self.hosts.isSorted() && self.sizes.indexOf(1) < self.name.indexOf('a')": 126
  "self.labels.all(key, value, value.contains(key + 'a'))": 129
  "self.labels.transformMap(key, value, key != '', size(value)).size() > 0": 89
  "self.hosts.transformMapEntry(index, host, {host: index}).size() > 0": 273
  "sets.equivalent(self.hosts, ['a', 'b'])": 41
  "self.?main.id.orValue('') != 'a' && self.labels[?'a'].hasValue()": 8
  "self.?count.optMap(count, count + 1) == self.sizes.first()": 23
  "[?self.?name].size() == 1": 14
  "isURL(self.name) && url(self.name).getScheme() == 'https'": 17
  "quantity(self.name).add(1) == quantity('1Gi')": 15
  "cidr(self.name).containsIP(self.note) && ip.isCanonical(self.note)": 140
  "cidr(self.name).containsCIDR(cidr(self.note).masked())": 62
  "!format.dns1123Label().validate(self.name).hasValue()": 325
  "semver(self.name).isLessThan(semver('2.0.0'))": 14

# Each is refused, and the finding has these words.
refused:
  "(self.paused": is not valid CEL
  "self.name == '\\d'": is not valid CEL
  "has(self.labels['a'])": is not valid CEL
  "self.dry-run": write `dry__dash__run`
  "Self.future()": write `self`
  "slef.paused": write `self`
  "self.main.di == ''": no field of `main`
  "has(self.raw)": has no type
  "has(self.pod.spec)": no field of `pod`
  "self.parts.id == ''": which has no fields
  "self.port": gives `dyn`
  "self.count == self.ratio": "`int` and `double`"
  "self.name != null": with `has()`
  "self.main in self.parts": "`object(main)` and `list(object(parts))`"
  "self.main == self.parts[0]": has its own type
  "duration(60) > self.timeout": gives `duration()` a number
  "duration(self.ratio) > self.timeout": applies `duration` to `double`
  "self.timeout.startsWith('1')": applies `startsWith` to `duration`
  "self.?name == 'a'": "`orValue()`"
  "self.name.isURL()": call it as `isURL(x)`
  "contains(self.name, 'a')": call it as `x.contains(...)`
  "self.name.trim(' ') == ''": number of its arguments
  "self.count in [1, 'a']": mixes `int` and `string`
  "type(self.port) in [int, string]": different type names
  "[?self.name] == []": is not optional
  "Part{id: 1} == null": is not a known type
  "self.name.all(c, true)": loops over `string`
  "self.hosts.all(host, host)": as a loop's condition
  "self.hosts.filter(host, 1) == []": as a loop's condition
  "self.hosts.all(true)": wrong arguments
  "self.hosts.all(x, x, true)": wrong arguments
  "self.hosts.transformMapEntry(i, x, x) == {}": make it a map
  "self.name.matches('(?=a)')": lookahead
  "self.timeout < duration('1d')": like `1h30m`
  "self.start < timestamp('2030-02-30T00:00:00Z')": cannot read
  "self.count < int('ten')": cannot read
  "'%d'.format([self.name]) == ''": formats `string` with `%d`
  "'%s %s'.format([1]) == ''": 2 clauses and 1 argument
  "self.text.contains(self.text)": set `maxLength` on `text`
  "self.parts.all(part, part in self.parts)": set `maxItems` on `parts`
  "self.flags.all(a, self.flags.all(b, true))": set `maxProperties` on `flags`
  "self.namespace.matches('a')": write `__namespace__`
  "self.labels.a.matches('a')": as `map['key']`
  "self.?name.orValue('').matches('a')": avoid `orValue`
