package redact

import (
	"regexp"
	"strings"

	"github.com/yore/yore/internal/lazy"
)

// A shape is a form in which a secret stands without a name of its own, such as after a tool's short flag.
type shape struct {
	anchors string                // divided by "|"
	form    func() *regexp.Regexp // of the line around the anchor; its last group is the secret
	accepts func(string) bool
	why     Reason
}

const (
	argument = `(?:'([^']+)'|"([^"]+)"|([^\s"'\x60]+))` // of a shell command
	literal  = `(?:'([^']+)'|\\?"([^"\\]+)\\?")`        // of a program
	// operand is an argument that is no word of prose: it is quoted, has a digit or a sign, or ends its command.
	operand = ` (?:'([^']+)'|"([^"]+)"|([^\s"'\x60]*[\d!@#$%^&*+](?:[^\s"'\x60]*[^\s"'\x60;])?)|` +
		`([^\s"'\x60]*[^\s"'\x60.,:;)])(?:\s*$|[\x60"';)]| +[-/|&>;#]))`
	earlier = ` (?:'[^']*'|"[^"]*"|[^\s\x60|;&/-][^\s\x60]*)` // an argument that comes before it
	flags   = `(?: [^|;&]*?)??`                               // of the same command
)

var shapes = []shape{
	command("curl ", `curl(?: .*?)? (?:-[uU] ?|--(?:proxy-)?user[ =])["']?[^\s:]+:`),
	command("mysql|mariadb", `(?:mysql|mariadb)\w*(?: .*?)? -p`),
	command("sshpass ", `sshpass(?: -\w)*? -p ?`),
	//nolint:misspell // the name of a broker
	command("mongo|mosquitto_", `(?:mongo(?:sh|dump|restore|export|import)?`+flags+` -p|mosquitto_\w+`+flags+` -P) ?`),
	command(" login ", `\b(?:docker|podman|buildah|skopeo|oras|registry|az|oc|cf) login`+flags+` -p ?`),
	command("sqlcmd |bcp |osql |zip ", `\b(?:sqlcmd|bcp|osql|zip|unzip)`+flags+` -P ?`),
	command("redis-cli |valkey-cli ", `-cli`+flags+` -a `),
	command("ldap", `\bldap[a-z]+`+flags+` -w ?`),
	command("smbclient ", `smbclient`+flags+` -U ?["']?[^\s%]+%`),
	command("ipmitool |cqlsh |cypher-shell ", `(?:ipmitool`+flags+` -P|(?:cqlsh|cypher-shell)`+flags+` -p) `),
	command("keychain |generic-password |internet-password ", `security \S+(?:-keychain`+flags+` -p|-password`+flags+` -w) `),
	command("lftp ", `lftp`+flags+` -u ["']?[^\s,]+,`),
	//nolint:misspell // the name of a broker
	command("passwd ", `(?:htpasswd -\w*(?:nb|bn)\w*|(?:htpasswd|mosquitto_passwd(?: -c)?) -[^n\s]*b[^n\s]* \S+) \S+ `),
	command("rabbitmqctl ", `rabbitmqctl(?: -n \S+)? (?:add_user|change_password|authenticate_user) \S+ `),
	positional("passwd ", `openssl passwd(?: -salt \S+| -[^is\s]\S*)*`, `mkpasswd(?: -[mSR] \S+| -[^mSR\s]\S*)*`, `-storepasswd`,
		`dscl \S+ -passwd \S+`, `(?:ldap|slap)passwd`+flags+` -s`),
	positional("mysqladmin |mariadb-admin |nmcli ", `(?:admin|nmcli)`+flags+` (?:password|wifi-sec\.psk)`),
	positional("-password |pihole ", ` (?:re)?set-\w+-password`, `pihole (?:setpassword|-a -p)`),
	positional("config set |configure set ", `(?i:config(?:ure)? set(?: -\S+)* \S*(?:password|requirepass|masterauth|secret_access_key))`),
	positional("redis-cli |valkey-cli ", `-cli`+flags+` (?i:auth)`+earlier, `-cli`+flags+` (?i:auth)`),
	positional("samba-tool ", `samba-tool user (?:add|create)`+earlier),
	positional("ipmitool ", `ipmitool`+flags+` user set password \d+`),
	positional("net use", `(?:^\s*|[^\w\s] ?|[Rr][au]n )(?:net user|NET USER)`+earlier,
		`\b(?i:net use)(?: \S+)? \\\\\S+(?: /\S+)*`),
	positional("wpa_passphrase |-setairportnetwork ", `(?:wpa_passphrase|-setairportnetwork \w+)`+earlier),
	positional("mc alias |mc admin ", `\bmc (?:alias set|admin user add)`+earlier+`(?: https?://\S+)?`+earlier),
	positional("bw login |bw unlock |rclone obscure ", `\bbw (?:login \S+@\S+|unlock)`, `rclone obscure`),
	{"vault login |operator unseal ",
		lazy.Regexp(`vault (?:login|operator unseal) ` + argument), password.resembles, Key},
	positional("db2 connect ", `db2 connect to \S+ user \S+ using`),
	positional("-SecureString ", `ConvertTo-SecureString(?: -String| -AsPlainText| -Force)*`),
	command(" secret set ", `gh secret set`+flags+` (?:-b ?|--body[ =])`),
	command(" pass:", ` -pass(?:in|out|word)? pass:`),
	command("requirepass |masterauth ", `(?:^\s*|--|SET )(?:requirepass|masterauth) `),
	command(" password ", `\b(?:machine \S+|default) login \S+ password `),
	given("-stdin|--with-token|sudo -S", `\b(?:echo|printf)(?: -n| ["']%s["'])? `+argument+
		` *\|[^|]*(?:password-stdin|passwd --stdin|--with-token|sudo -S)`),
	command("sudo -S|chpasswd", `(?:sudo -S`+flags+` <<< ?|chpasswd <<< ?["']?\w+:)`),
	given("chpasswd", `\becho ["']?\w+:([^\s"']+)["']? *\| *(?:sudo )?chpasswd`),
	given("identified ", `(?i)\bidentified (?:with \w+ )?by (?:password )?`+literal),
	given("password '", `(?i:\b(?:role|user) .*\bpassword) '([^']+)'`),
	given("sqlplus |expdp |impdp |jdbc:oracle:", `(?:\b(?:sqlplus|expdp|impdp)(?: -\w+)* |jdbc:oracle:\w+:)\w+/([^\s@]+)`),
	given("pin |pin:|pin=", `(?:\bPIN|_PIN|\b[Pp]in code)(?: code)?(?:(?: (?:for|of|to|on)(?: [^\s,;]+){1,4}?)? is:? |[:=] ?)`+
		`["']?(\d{4,12})\b`),
	given("otp |otp_|2fa |mfa ", `(?i:(?:otp|2fa|mfa)[ _]seed)(?: is|:|=) ?["']?([A-Z2-7]{16,})`),
	given("mnemonic|seed phrase|recovery phrase",
		`(?i:mnemonic|(?:seed|recovery) phrase)(?: is:?|:|=) ?["']?((?:[a-z]{3,8} ){11,23}[a-z]{3,8})\b`),
	given(";password=|;pwd=", `(?i);(?:password|pwd)=([^;"'\x60 ]+ [^;"'\x60]+)[;"]`), // in a connection string, with spaces
	{
		"passphrase", lazy.Regexp(`(?i:passphrase): +((?:[a-z]+ ){3,}[a-z]+)\.?\s*$`),
		func(s string) bool { return !functionWord().MatchString(s) }, Password,
	},
	given("@tcp(|@unix(", `\w:([^\s"']+)@(?:tcp|unix)\(`),
	given("432:|433:|:*:", `(?:^|[\s"'])[\w.*-]+:(?:\d{4,5}|\*):[\w*-]+:[A-Za-z_][\w.@-]*:([^\s"']+)`), // .pgpass
	given("auth", `(?i)(?:\bauth ?[=:] ?[(\[]|(?:basic|digest)_?auth\w*\()\s*[^,()]+, ?`+literal+`\s*[)\]]`),
	{".login(", lazy.Regexp(`\.login\([^,()]+, ?` + literal + `\)`), password.resembles, Password},
	{
		"log in|login|logged in|sign in|creds|credentials",
		lazy.Regexp(`(?i)\b(?:log(?:ged)? ?in|sign in|creds|credentials)\b[^/]{0,40}?[\s:](?:[\w.@-]+ / |(?:[\w-]+|\S+@\S+)[/:])` +
			`([^\s/\x60]*[^\s/\x60.,;)])[\x60.,;)]*(?:\s|$)|\w / ([^\s/\x60]+) to (?:log|sign) ?in\b`),
		func(s string) bool { return password.resembles(s) && !isName(s) && !isCode(s) }, Password,
	},
	{
		"passwort|kennwort|contrase|mot de passe|senha|wachtwoord|hasło|ароль|密码|密碼|パスワード|비밀번호",
		lazy.Regexp(`(?i)(?:passwort|kennwort|contraseña|mot de passe|senha|wachtwoord|hasło|пароль|密码|密碼|パスワード|비밀번호)` +
			`(?:(?: \S+){0,4}? (?:ist|lautet|es|est|é|is|to|—)|\s?[是为為は는])?\s*[:：=]?\s*["'\x60]?` +
			`([!#-&(-_a-~]*[\w!#$%&*+@])`),
		func(s string) bool { return password.resembles(s) && !isName(s) }, Password,
	},
	{
		"sig=|signature=|key=|code=",
		lazy.Regexp(`(?i)[?&](?:amp;)?(?:sig|(?:x-\w+-)?signature|key|code)=([\w%+/=.~-]{16,})`), isOdd, Key,
	},
}

// command is the shape of a password that follows lead in a shell command.
func command(anchors, lead string) shape { return given(anchors, lead+argument) }

// positional is the shape of a password that only its place among the arguments of some commands shows.
func positional(anchors string, leads ...string) shape {
	accepts := func(s string) bool { return password.admits(s) && !strings.ContainsAny(s[:1], "-/…") }
	return shape{anchors, lazy.Regexp(`(?:` + strings.Join(leads, "|") + `)` + operand), accepts, Password}
}

// given is the shape of a place where nothing but a password stands.
func given(anchors, form string) shape {
	accepts := func(s string) bool {
		return !isPlaceholder(s) && s[0] != '-' && s != "…" && !portMap().MatchString(s)
	}
	return shape{anchors, lazy.Regexp(form), accepts, Password}
}

// portMap matches what follows -p when a container has the name of a tool.
var portMap = lazy.Regexp(`^(?:[\d.]+:)?\d{2,5}:\d{2,5}$`)

// shapeReach is how far from its anchor a shape may begin and end.
const shapeReach = 400

// search returns the secrets in a stretch of the line around at, and up to where its anchors need no other search. That
// keeps a line that is full of them from being searched once for each.
func (sh *shape) search(s string, at int) (found []span, covered int) {
	start := max(at-shapeReach, 0)
	start += strings.LastIndexByte(s[start:at], '\n') + 1
	line := lineAt(s, start, maxValueBytes)
	for _, m := range sh.form().FindAllStringSubmatchIndex(line, -1) {
		for m[len(m)-1] < 0 {
			m = m[:len(m)-2]
		}
		from, to := m[len(m)-2], m[len(m)-1]
		if secret := (span{from, to, sh.why}).from(start); secret.isNew(s) && sh.accepts(line[from:to]) {
			found = append(found, secret)
		}
	}
	if covered = start + len(line); len(line) == maxValueBytes {
		covered -= shapeReach
	}
	return found, covered
}
