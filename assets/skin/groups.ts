/**
 * The muscles that read as one form through the skin, as a sculptor groups them. A furrow runs between two groups, and a
 * fainter one between two muscles of a group. A muscle that matches none is a group of its own.
 */
export const MUSCLE_GROUPS: readonly RegExp[] = [
  /^deltoid/,
  /^pectoralis/,
  /^(trapezius|rhomboid|levator_scapulae|supraspinatus)/,
  /^(infraspinatus|teres|subscapularis)/,
  /^(latissimus|serratus_posterior)/,
  /^(iliocostalis|longissimus_thoracis|spinalis|multifidus|quadratus_lumborum)/,
  /oblique|^transversus|intercostal|^serratus_anterior|^diaphragm/,
  /^(splenius|semispinalis|longissimus_capitis|rectus_capitis|obliquus_capitis)/,
  /^(scalenus|longus_c|sternohyoid|omohyoid)/,
  /^(biceps_brachii|coracobrachialis)/,
  /^(triceps|anconeus)/,
  /^(brachioradialis|extensor_carpi_radialis)/,
  /^(extensor_digitorum_[lr]$|extensor_carpi_ulnaris|abductor_pollicis_longus|supinator)/,
  /^(pronator|flexor_carpi|palmaris|flexor_digitorum_(super|prof)|flexor_pollicis)/,
  /^(gluteus_m(edius|inimus)|tensor_fasciae)/,
  /^(adductor_(longus|brevis|magnus)|sartorius|gracilis|pectineus|iliacus|psoas)/,
  /^semi(tendinosus|membranosus)/,
  /^biceps_femoris/,
  /^vastus_(lateralis|intermedius)/,
  /^(tibialis_anterior|extensor_(hallucis|digitorum)_longus|fibularis_tertius)/,
  /^fibularis/,
  /^(soleus|tibialis_posterior|flexor_(digitorum|hallucis)_longus|popliteus)/,
];
