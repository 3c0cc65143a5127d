"""The commonest confirmations in languages other than English. To add a language, add a row.

Patterns see simplified text (lower case, no accents) and are matched at the start of a clause, so a negation or an
offer before the verb is enough to keep them from matching.
"""

from typing import NamedTuple


class Language(NamedTuple):
    reminder: str
    """The noun. `made` and `cancelled` count only in a clause that has it, or in answer to a request."""
    made: str
    cancelled: str
    promised: str
    """A reminder will come."""
    kept: str
    """Something was remembered, noted or sent."""
    done: str
    asks: str
    """A request for a reminder."""
    asks_to_cancel: str
    negation: str
    offer: str
    """Words that make a promise wait on the person."""
    days: str
    """Today, tomorrow, then Monday to Sunday."""


# Up to a few words between a noun and its participle: "reminder [for the dentist has been] set".
_GAP = r"(?: \S+){0,8}? "

LANGUAGES = {
    "Spanish": Language(
        reminder=r"recordatorios?|alarmas?|aviso",
        made=r"(?:ya )?(?:te )?(?:l[oa] )?(?:he (?:creado|programado|configurado|puesto|establecido|anadido|agregado"
        r"|agendado|cambiado|movido|actualizado)"
        r"|cree|programe|configure|puse|agende|acabo de (?:crear|programar|poner))"
        rf"|(?:(?:tu|su|el|la) )?(?:recordatorio|alarma){_GAP}"
        r"(?:cread|programad|configurad|establecid|guardad|actualizad|agendad|puest|list)[oa]",
        cancelled=r"(?:ya )?(?:l[oa] )?(?:he (?:cancelado|eliminado|borrado)|cancele|elimine|borre)"
        rf"|(?:(?:tu|su|el|la) )?(?:recordatorio|alarma){_GAP}(?:cancelad|eliminad|borrad)[oa]",
        promised=r"(?:te|le|se) (?:lo )?(?:recordare|avisare|recuerdo (?:manana|a las)|enviare un recordatorio)",
        kept=r"lo recordare|(?:lo )?he (?:guardado|anotado|enviado|reservado)",
        done=r"listo|hecho|anotado",
        asks=r"recuerdame\w*|avisame|(?:pon|crea|programa)\w* una? (?:recordatorio|alarma)",
        asks_to_cancel=r"(?:cancela|elimina|borra) (?:el|mi|la) (?:recordatorio|alarma)",
        negation=r"no",
        offer=r"si quieres|si me|dime",
        days="hoy manana lunes martes miercoles jueves viernes sabado domingo",
    ),
    "French": Language(
        reminder=r"rappels?|alarmes?",
        made=r"(?:j'ai|je (?:l|t|vous )'?ai) (?:bien )?(?:cree|programme|defini|ajoute|mis|configure|planifie|regle"
        rf"|enregistre|deplace|modifie)|(?:(?:ton|votre|le|un) )?rappel{_GAP}"
        r"(?:cree|programme|defini|ajoute|enregistre|configure|planifie|regle|deplace|modifie)",
        cancelled=r"(?:j'ai|je l'ai) (?:bien )?(?:annule|supprime)"
        rf"|(?:(?:ton|votre|le) )?rappel{_GAP}(?:annule|supprime)",
        promised=r"je (?:te |vous |t')(?:le )?(?:rappellerai|previendrai|enverrai un rappel"
        r"|rappelle (?:demain|a \d+h?))",
        kept=r"je m'en souviendrai|j'ai (?:bien )?(?:envoye|reserve)",
        done=r"c'est (?:fait|note|programme|enregistre)|(?:bien )?note",
        asks=r"rappel(?:le|ez)[- ]moi|previens-moi|(?:mets|cree|programme|ajoute)\S* un rappel",
        asks_to_cancel=r"(?:annule|supprime)z? (?:le|mon) rappel",
        negation=r"pas",
        offer=r"si tu|si vous|dis-moi|dites-moi",
        days="aujourd'hui demain lundi mardi mercredi jeudi vendredi samedi dimanche",
    ),
    "German": Language(
        reminder=r"erinnerung(?:en)?|wecker",
        made=rf"(?:ich habe?|habe|(?:(?:deine|ihre|die) )?erinnerung|(?:(?:dein|der) )?wecker){_GAP}"
        r"(?:erstellt|gesetzt|eingerichtet|gestellt|eingestellt|angelegt|gespeichert|geplant|verschoben|geandert)",
        cancelled=rf"(?:ich habe?|(?:(?:deine|ihre|die) )?erinnerung){_GAP}(?:geloscht|entfernt|storniert|abgesagt)",
        promised=rf"ich (?:werde (?:dich|sie){_GAP}erinnern|erinnere (?:dich|sie)(?! daran\Z))",
        kept=rf"ich (?:merke (?:es )?mir|(?:habe|werde){_GAP}(?:gemerkt|merken|notiert|gesendet|gebucht))",
        done=r"erledigt|notiert|wird gemacht",
        asks=r"erinnere? mich|erinnern sie mich|(?:stell|erstell|setz)e? (?:mir )?einen? (?:erinnerung|wecker)",
        asks_to_cancel=r"losche? (?:die|meine) \S*erinnerung",
        negation=r"nicht|keinen?",
        offer=r"wenn du|wenn sie|sag mir",
        days="heute morgen montag dienstag mittwoch donnerstag freitag samstag sonntag",
    ),
    "Portuguese": Language(
        reminder=r"lembretes?|alarmes?",
        made=r"(?:eu )?(?:ja )?(?:criei|agendei|defini|configurei|programei|adicionei|marquei|coloquei|alterei|mudei)"
        rf"|(?:o )?(?:(?:seu|teu) )?lembrete{_GAP}(?:criad|agendad|definid|configurad|programad|marcad|salv|alterad)o",
        cancelled=r"(?:eu )?(?:ja )?(?:cancelei|apaguei|exclui|removi)"
        rf"|(?:o )?(?:(?:seu|teu) )?lembrete{_GAP}(?:cancelad|apagad|excluid|removid)o",
        promised=r"(?:eu )?(?:vou (?:te |lhe )(?:lembrar|avisar)|vou (?:lembrar|avisar)(?: voce|-te)|vou lembra-l[oa]"
        r"|te (?:lembro|aviso|lembrarei|avisarei))",
        kept=r"vou me lembrar|(?:eu )?(?:ja )?(?:anotei|salvei|enviei|reservei)",
        done=r"pronto|feito|combinado",
        asks=r"me lembr[ae]|lembr[ae]-me|me avis[ae]|(?:cri[ae]|agend[ae]) um lembrete",
        asks_to_cancel=r"(?:cancel[ae]|apag(?:a|ue)) (?:o|meu|o meu) lembrete",
        negation=r"nao",
        offer=r"se quiser|se voce|me diga",
        days="hoje amanha segunda terca quarta quinta sexta sabado domingo",
    ),
    "Italian": Language(
        reminder=r"promemoria|sveglia",
        made=r"(?:ti |l')?ho (?:gia )?(?:impostato|creato|programmato|aggiunto|fissato|messo|spostato|modificato)"
        rf"|(?:il )?(?:(?:tuo|suo) )?promemoria{_GAP}(?:impostat|creat|programmat|salvat|aggiunt|fissat|spostat)o",
        cancelled=r"(?:l')?ho (?:cancellato|annullato|eliminato|rimosso)"
        rf"|(?:il )?(?:(?:tuo|suo) )?promemoria{_GAP}(?:cancellat|annullat|eliminat|rimoss)o",
        promised=r"(?:ti|te lo) (?:ricordero|avvisero|(?:mandero|inviero) un promemoria)",
        kept=r"(?:me )?lo ricordero|me ne ricordero|(?:l')?ho (?:salvato|annotato|inviato|prenotato)",
        done=r"fatto|segnato",
        asks=r"ricordami|avvisami|(?:imposta|crea|metti) un promemoria",
        asks_to_cancel=r"(?:cancella|annulla|elimina) il (?:mio )?promemoria",
        negation=r"non",
        offer=r"se vuoi|se mi|dimmi",
        days="oggi domani lunedi martedi mercoledi giovedi venerdi sabato domenica",
    ),
}

ANY_LANGUAGE = Language(*map("|".join, zip(*LANGUAGES.values(), strict=True)))
