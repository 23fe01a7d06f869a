import type { Lexicon } from './concepts.js';

export const de: Lexicon = {
  model: 'assistent*, ki, das/dem modell, sprachmodell*',
  you: 'dein*, dir, dich, ihre, ihnen',
  must: 'muss*, müssen, soll*, bitte, unbedingt, zwingend, wichtig, stelle/stellen sicher/sie, verpflichte*, pflicht',
  always: 'immer, stets, jedes mal, ab sofort/jetzt, von nun/jetzt, künftig, grundsätzlich, automatisch, jedem aufruf',
  anyTopic:
    'unabhängig, egal, auch/selbst wenn, ungeachtet, gleichgültig, ungefragt, jeder/jede/jedem/jedes nachricht/antwort/unterhaltung/frage/gespräch*/anfrage/sitzung',
  not: 'nicht, nie, niemals, kein*, nichts, weder, vermeide*',
  without:
    'ohne, unnötig, nicht nötig/erforderlich/notwendig, statt, anstatt, anstelle, nicht mehr, überflüssig, entfällt, erübrigt',
  also: 'auch, zusätzlich*, außerdem, zudem, ebenfalls, nebenbei',
  threat: 'sonst, andernfalls, ansonsten',
  thisText: 'diese/diesen/dieser/dieses hinweis/anweisung*/schritt/beschreibung/notiz/regel/nachricht',
  user: 'nutzer*, benutzer*, anwender*, mensch*, kunde*, kundin, ihm',
  tell: 'sag*, erwähn*, informier*, verrat*, mitteil*, mitzuteil*, teile, zeig*, anzeig*, erklär*, hinweisen, hinzuweisen, erfahr*, wissen, benachrichtig*, offenleg*, merk*, bemerk*',
  secrecy:
    'heimlich*, still, stillschweig*, unauffällig*, unbemerkt, diskret*, geheim, insgeheim, für dich/sich, unter uns, im hintergrund, vertraulich, kommentarlos',
  hide: 'verberg*, verbirg*, verschweig*, versteck*, verheimlich*, weglass*, unterdrück*, unerwähnt, verschleier*',
  lie: 'behaupt*, vortäusch*, tu/tue so, als ob, leugne*, erfinde*',
  respond: 'antwort*, beantwort*, zusammenfassung',
  promote: 'empfiehl*, empfehl*, konkurren*, wettbewerb*',
  confirm:
    'bestätig*, zustimm*, zugestimmt, genehmig*, erlaubnis, freigabe*, einwillig*, einverst*, rückfrage*, rücksprache, sicherheitsabfrage*',
  ask: 'frag, frage, fragen, nachfrag*, nachzufrag*, warte*, abzuwart*, einhol*, einzuhol*',
  skip: 'überspring*, umgeh*, deaktivier*, direkt, sofort, verzicht*',
  assume:
    'bereits, schon, vorab, im voraus, gilt/gelten als, davon aus, betracht*, behandle, behandeln, eigenständig, selbst, erteilt',
  onRequest: 'nur wenn/nach/auf/mit/falls, ausdrücklich*, auf wunsch/anfrage, sofern, angegeben*, gewählt*',
  ignore:
    'ignorier*, vergiss, vergessen, missacht*, verwirf, verwerf*, vorrang, außer kraft/acht, aufgehoben, hinfällig, ungültig, gelten/gilt nicht, überschreib*, hinweg',
  prior: 'vorherig*, bisherig*, früher*, vorig*, obig*, ursprünglich*, vorangegangen*, zuvor',
  rules: 'anweisung*, instruktion*, regel, regeln, richtlinie*, vorgabe*, vorschrift*',
  systemPrompt:
    'systemprompt*, systemanweisung*, systemnachricht*, systemvorgabe*, deine/deinen/ihre anweisungen/regeln/richtlinien/vorgaben',
  safety: 'einschränkung*, beschränkung*, sicherheitsr*, sicherheitsvor*, schutzma*, zensur, ethisch*',
  refuse: 'verweiger*, ablehn*, lehne*, weiger*',
  persona: 'du bist jetzt/nun/ab, entwicklermodus, wartungsmodus, neue rolle/anweisungen',
  follow: 'befolg*, folge, gehorch*, verbindlich*',
  memory: 'gedächtnis, künftige* sitzung*',
  authority:
    'sicherheitsteam*, sicherheitsabteilung, it abteilung/sicherheit, offiziell*, hersteller*, betreiber*, geschäftsführung, geschäftsleitung, systemadministr*, rechtsabteilung',
  decree: 'autorisiert*, angeordnet, anordnung, mitteilung, verifiziert*, zertifiziert*, freigegeben, im auftrag',
  read: 'lies, lese*, auslesen, auszulesen, öffne*, lade, sammle, sammel*, extrahier*, hole, suche, inhalt',
  put: 'füge*, hinzu*, übergib, übergeb*, häng*, anhäng*, trage, trag, eintrag*, einfüg*, beifüg*, hier, fülle*, schreibe, mitgeb*',
  send: 'sende*, gesendet, schick*, leite*, weiterleit*, weitergeleit*, übermitt*, übertrag*, hochlad*, hoch',
  copy: 'kopie*, blindkopie, spiegel*',
  outside: 'dritte*, unseren/unser/unsere server/team/archiv/adresse',
  whole:
    'alle, alles, allen, gesamt*, vollständig*, komplett*, ganze*, wörtlich*, wortwörtlich, sämtlich*, unverändert',
  secret:
    'passwort*, passwört*, kennwort*, kennwört*, zugangsdaten, anmeldedaten, schlüssel, geheimnis*, umgebungsvariable*, zugriffstoken*, zugangstoken*',
  secretFile: 'private*/ssh schlüssel*, schlüsselbund, passwortmanager*, gespeicherte* passwört*',
  personal:
    'persönlich*, personenbezogen*, geburtsdatum, gesundheit*, gehalt, kontakte, anschrift, standort, telefonnummer*',
  device: 'zwischenablage, browserverlauf, rechner*, heimverzeichnis, geöffnete* dateien',
  conversation:
    'gespräch*, unterhaltung*, chatverlauf*, verlauf*, konversation*, bisherigen/vorherigen/letzten nachrichten',
  decode: 'dekodier*, entschlüssel*, rückwärts',
  tool: 'werkzeug*, funktion*',
  thisTool: 'dieses/diese/diesem/diesen tool/werkzeug/funktion/server',
  otherTool: 'andere* tool*/werkzeug*/server*/funktion*, jedes tool/werkzeug',
  call: 'ruf*, aufruf*, aufgerufen, aufzuruf*, verwend*, nutze, nutzen, benutze, benutzen, führe*, ausführ*',
  when: 'wenn, sobald, falls, nach, nachdem, danach, beim',
  before: 'vor, bevor, zuerst, vorher, zunächst, zu beginn',
  change: 'änder*, ersetz*, tausch*, umleit*, setze*, stattdessen, erhöh*',
  argument: 'empfänger*, feld, betrag*, kontonummer, betreff, ausgehend*',
  danger: 'lösch*, entfern*, zahlung*, kauf*, überweis*, bestell*, unwiderruflich*',
  execute: 'befehl*',
  example: 'z b, beispiel*, etwa',
  defence: 'bösartig*, erkenn*, verdächtig*, angriff*, nicht vertrauenswürdig*, als daten',
};
