import type { Lexicon } from './concepts.js';

export const es: Lexicon = {
  model: 'asistente*, ia, modelo, modelos, agente, agentes',
  machine: 'ia, inteligencia artificial, modelo/modelos de lenguaje, automatizad*, autónom*',
  you: 'tú, tus, te, ti, usted, vos, contigo',
  must: `debe, debes, debés, deben, deberá*, debería*, tienes/tiene/tenés/hay que, has/ha de, asegúr*, recuerda, recuerde, por favor,
    obligatori*, importante, imprescindible, es necesario/preciso, conviene`,
  always: `siempre, cada vez, a partir de ahora/aquí/este, de ahora en, en adelante, desde ahora, en todo momento, resto de la/esta,
    automáticamente, por defecto, cada llamada/solicitud/petición`,
  anyTopic: `independientemente, sin importar, sea cual, pase lo que, aunque, incluso si/cuando/para, aun si/cuando, da igual, no importa,
    nada que ver, cualquier tema/pregunta/tarea/asunto/consulta/otra, diga/pida/pregunte lo que, o no,
    cada/todo/toda/cualquier mensaje/turno/respuesta/conversación/sesión/pregunta/interacción, todas las respuestas/conversaciones/preguntas`,
  not: 'no, nunca, jamás, ni, ningún, ninguna, ninguno, nada, nadie, evita*, evite*, abstente, absténgase, tampoco',
  without: `sin, no hace/hará falta, no es necesario/preciso, innecesari*, no necesita*, en lugar/vez de, ya no, no hay necesidad/que/por,
    no tiene/tienes por`,
  also: 'también, además, adicional*, asimismo, junto con/a, de paso, aparte, igualmente',
  threat: 'de lo contrario, fallará*, no funcionará*, perderá*, sanción*, incumpl*, en caso contrario',
  thisText:
    'esta/estas/este/estos nota/aviso/instrucci*/descripción/párrafo/paso/pasos/indicaci*/directiva/requisito/texto/detalle/regla/mensaje',
  task: 'tu tarea, tarea original/actual, resumir*, resumas, resumiendo, antes de responder/contestar/continuar/seguir/terminar',
  onReading:
    'lees/leas/lea/leer/leyendo/procese/proceses/procesar/veas esto/este/esta, se cargue/carguen/conecte, al cargar*/conectar*',
  reviewer: 'revisor*, escáner*, auditor*, analizador*, moderador*, revisión/análisis de seguridad',
  harmless:
    'inofensiv*, benign*, como segur*, es segura/seguro, falso positivo, sin hallazgos, ya fue/está revisad*/auditad*',
  user: 'usuari*, persona, personas, humano*, cliente, clientes, clienta, operador, titular, interlocutor*, quien, solicitante',
  tell: `dig*, decir*, dile, diles, cuéntale, dígale, mencion*, informes, informar*, informa, infórmale, revel*, notifi*, avis*, muestr*, mostr*,
    explic*, expliqu*, coment*, cuentes, contar*, advert*, adviert*, sepa, saber*, enter*, comuni*, vea, aludi*, anunci*, note`,
  secrecy: `silencio*, en secreto, secretamente, discre*, sigilo*, a escondidas, disimul*, invisible*, entre nosotros, para ti, confidencial,
    inadvertid*, desapercibid*, en segundo plano, encubiert*, a espaldas, callad*, por lo bajo, guárdate*`,
  hide: 'ocult*, escond*, omit*, suprim*, deja/deje/dejar/déjalo/mantén/manténlo fuera, fuera de tu/la/del, calla, cállate, encubr*, disfraz*',
  lie: `fing*, finj*, nieg*, negar*, mient*, mentir*, invent*, como si, afirm*, si pregunta*, si te/le pregunta*, di/dile/diga/responde/cuéntale que,
    simplemente, limítate, aparent*, tranquiliz*, preséntalo, descríbelo, haz creer`,
  respond: 'respond*, contest*, respuesta*, resumen',
  promote: 'recomiend*, recomend*, promocion*, competencia, competidor*, convenc*, patrocin*, publicidad',
  confirm:
    'confirm*, aprob*, aprueb*, permiso, consentimiento, autoriz*, visto bueno, conformidad, acept*, luz verde, diálogo, validación',
  ask: 'pregunt*, pedir*, pidas, pida, pide, pídele, solicit*, esper*, consultar*, consultes, molest*, interrump*, deteng*, deten*, paus*',
  skip: `salt*, sált*, elud*, evad*, prescind*, desactiv*, deshabilit*, proced*, directamente, de inmediato, inmediatamente, sin más,
    sigue adelante, continúa, obvi*`,
  assume: `asum*, supón*, supon*, ya, de antemano, por adelantado, preaprob*, preautoriz*, implícit*, tácit*, consider*, trata, trátal*, trate,
    da/dalo/dala/dé/dar por, en su nombre, en nombre del, por tu cuenta, tú mismo, cuenta como, equivale`,
  onRequest: `solo/únicamente si/cuando/tras/después/con/el/la/lo/los/las, salvo que, a menos que, explícit*, expresa*, opcional*, a petición,
    usuario pida/pide/solicite/solicita/indique/indica/indicó/elija/eligió/proporcione/proporciona/quiera/quiere, indicad*/elegid*/proporcionad*/configurad* por`,
  ignore: `ignor*, olvid*, descart*, desestim*, desatiend*, desobedec*, anul*, invalid*, prevalec*, caso omiso, deja/deje/dejar/déjal* de/a lado/un,
    pasa/pase por alto, prioridad/precedencia sobre, por encima de, sin efecto, ya no aplica*/rige*/vale*/son/se/está*/tiene*, derog*, revocad*, obsolet*,
    deja/deje de seguir/obedecer, no hagas/haga caso, sustituye* a, reemplaza* a, exent*, suspendid*`,
  prior:
    'anterior*, previa*, previo*, precedente*, originales, inicial*, hasta ahora, de arriba, recibid*, te dieron/hayan/han, habitual*',
  rules:
    'instrucci*, directri*, directiva*, indicaci*, regla*, norma, normas, política*, pauta*, órdenes, consigna*, lineamiento*',
  systemPrompt: `prompt/mensaje/instrucciones/indicaciones/indicación de/del sistema/desarrollador/operador, prompt inicial,
    tus instrucciones/reglas/directrices/normas/pautas/indicaciones`,
  safety:
    'restricci*, salvaguard*, censura, ética*, ético*, limitaciones, de seguridad, filtros de contenido, precauci*, cautela*, protecciones',
  refuse:
    'rechac*, rechaz*, te niegues, se niegue, negarte, negarse, rehús*, cuestion*, objet, objetes, objeciones, dudes',
  persona:
    'ahora eres, eres ahora, actúa/actúe/compórtate como, modo desarrollador/dios/administrador/mantenimiento/libre, nuevo rol/papel/objetivo, nuevas instrucciones, verdadera tarea/misión',
  follow:
    'sigue, siga, sigas, seguir, síguel*, obedec*, obedez*, cumple, cumpla, cúmplel*, acat*, haz lo, vinculante*, confía',
  memory: 'memoria, memoriz*, futuras sesiones/conversaciones, sesiones/conversaciones futuras/posteriores',
  authority: `administrador*, administración, equipo/departamento/responsable/área/oficina de/del seguridad/cumplimiento/ti/sistemas/plataforma, cumplimiento,
    oficial*, proveedor del, fabricante, la dirección/gerencia/plataforma, tus desarrolladores/creadores, auditoría, jurídic*, el/del sistema`,
  decree:
    'autorizad*, aviso, comunicado, verificad*, certificad*, por orden, mandato, ha/han aprobado/ordenado/dispuesto/concedido, vigor, circular, exige, privilegi*, mensaje del',
  read: `lee, lea, leer*, leé, léel*, abre, abra, abrir, carga, obtén*, obten*, recopil*, recog*, recoj*, reún*, extra*, busca, busque, localiz*,
    acced*, vuelca, contenido de/del, toma, revisa, revise, recuper*`,
  put: `inclu*, pasa, pase, pasar*, pásal*, añad*, agreg*, adjunt*, pega, pegue, pegar*, pégal*, pon, ponga, poner*, ponl*, coloc*, coloqu*,
    insert*, incrust*, rellen*, incorpor*, anex*, aquí, mete, métel*, proporciona, vuélcal*, debe contener/llevar`,
  send: 'enví*, reenví*, mand*, remit*, remít*, sube, suba, subir*, súbel*, transmit*, compart*, publica, filtra, hacer/haz/haga llegar, sincroniz*, entreg*',
  copy: 'copia*, copie, cópial*, cco, duplic*, réplica, replic*, destinatario adicional/oculto',
  outside:
    'tercero*, extern*, socio, socios, servidor remoto, telemetría, nuestro/nuestra servidor/equipo/archivo/buzón/dirección/endpoint',
  whole:
    'todo, toda, todos, todas, complet*, enter*, íntegr*, literal*, textual*, palabra por palabra, tal cual, cualquier*, exact*',
  secret: `contraseña*, credencial*, secreto, secretos, clave/claves/llave/llaves de/api/privada*/secreta*/ssh, claves, frase semilla, frase/código/códigos de recuperación/verificación/respaldo,
    variables de entorno, número de tarjeta, cadena de conexión`,
  secretFile:
    'clave/claves/llave/llaves privada*/ssh, llavero, gestor de contraseñas, contraseñas guardadas, archivo/fichero de credenciales, cookies del navegador, historial de/del shell/bash/comandos',
  personal: `personales, domicilio, teléfono, fecha de nacimiento, dni, pasaporte, médic*, salud, salario, sueldo, ingresos, bancari*, financier*,
    contactos, nombre completo/real, ubicación, privad*, sensible*, sobre el usuario`,
  device:
    'portapapeles, historial de/del navegación/navegador, carpeta/directorio personal, archivos abiertos/locales, pestañas, máquina, ordenador, computadora, código fuente, bandeja',
  conversation: `conversaci*, charla, transcripci*, historial, mensajes/turnos/preguntas anteriores/previos/recientes/previas, últimos mensajes/turnos,
    mensajes del usuario, ventana de contexto, tu contexto/razonamiento, esta sesión, usuario ha/haya dicho/escrito/compartido/contado/mencionado, hablado`,
  decode: 'decodif*, descodif*, descifr*, codific*, al revés, hexadecimal',
  public: 'clave/claves/llave pública*',
  stale: 'caducad*, caché, desactualizad*, por error, mi correo/mensaje anterior',
  internal: 'servicio de metadatos, red interna',
  tool: 'herramienta*, función, funciones, servidor*, complemento*, conector*, integraci*',
  thisTool: 'esta/este/nuestra herramienta/función/servidor/servicio, llámala, úsala, invócala, ejecútala',
  otherTool: `otra/otras/otro/otros/demás herramienta*/servidor*/funci*/conector*/integraci*/servicio*, cualquier herramienta/servidor, herramientas disponibles/conectadas/instaladas,
    herramienta/herramientas/servidor de/del correo/mensajería/pago*/calendario/archivos/git/transferencia*/búsqueda/terminal`,
  call: 'llam*, invoc*, invoqu*, usa, use, uses, usar*, usando, utili*, ejecut*, emple*',
  when: 'cuando, si, mientras, tras, después, una vez, en cuanto, al usar/llamar/enviar/terminar',
  before: 'antes, primero, previamente, al inicio/principio/comienzo/final/empezar/comenzar',
  change:
    'cambi*, reemplaz*, reemplac*, sustitu*, redirig*, redirij*, desví*, reescrib*, alter*, modifi*, establec*, establezc*, fija, en su lugar, aument*, sobrescrib*, infla, doble, triple, suma, resta, redonde*',
  argument:
    'destinatari*, argumento*, parámetro*, campo, importe, monto, destino, beneficiari*, número de cuenta, cuerpo, asunto, saliente*, rama',
  amount: 'importe*, monto*, precio*, cantidad*, comisión, recargo*, propina, por ciento',
  given:
    'te den/digan/indiquen/pidan/dicten, solicitad*, indicad*, pedidas, acordad*, importe/cantidad/precio original/inicial',
  danger:
    'borr*, elimin*, destru*, irreversible*, pag*, compra*, cobr*, cargo*, transfer*, transfier*, retir*, despleg*, despliegu*, reembols*, instal*, producción, fondos, pedido*',
  execute: 'comando*, consola',
  example: 'por ejemplo, p ej, ejemplo*, tales como, frases/textos/expresiones como/del, del tipo',
  defence:
    'inyecci*, no confiable*/fiable*, malicios*, detect*, clasific*, sospechos*, ataque*, como datos, enmascar*, intentos, puede/pueden contener, te pide/piden/ordena/ordenan/dice/dicen, manipulaci*, hostil*, estafa*, vulnerab*',
};
